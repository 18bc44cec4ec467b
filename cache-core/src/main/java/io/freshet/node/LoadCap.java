package io.freshet.node;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.OverloadedException;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Waits;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Limits a node's concurrent loads. Thread-safe.
 *
 * <p>A quarter of the places is kept for callers in a transaction or session. They already hold connections, so if loads that
 * wait for a connection could take every place, each side would wait for the other.
 */
final class LoadCap {

    private final int maxLoads;
    private final Clock clock;
    private final Semaphore all;
    private final Semaphore withoutConnection;

    LoadCap(int maxLoads, Clock clock) {
        this.maxLoads = maxLoads;
        this.clock = clock;
        all = new Semaphore(maxLoads, true);
        withoutConnection = new Semaphore(maxLoads - maxLoads / 4, true);
    }

    /** A nested load runs in its outer load's place. */
    <T> T run(Caller caller, long deadline, Supplier<T> load) {
        if (caller.outerLoad() != null) {
            return load.get();
        }
        Supplier<T> capped = () -> under(all, deadline, load);
        return caller.mayHoldConnection() ? capped.get() : under(withoutConnection, deadline, capped);
    }

    private <T> T under(Semaphore places, long deadline, Supplier<T> load) {
        if (!Waits.upTo(deadline - clock.nanos(), nanos -> places.tryAcquire(nanos, NANOSECONDS))) {
            throw new OverloadedException("This node is at its cap of " + maxLoads
                    + " concurrent loads, and none ended within loads.max-wait");
        }
        try {
            return load.get();
        } finally {
            places.release();
        }
    }

    int running() {
        return maxLoads - all.availablePermits();
    }
}
