package io.freshet.node;

import io.freshet.Version;
import io.freshet.runtime.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Knows each thread's circumstances: the load that it is running, and its transaction.
 *
 * <p>Thread-safe. A thread counts itself in before it starts a load or invalidates in a transaction, and only asks
 * about itself, so while the count is zero an L1 hit can skip the thread-local look-ups.
 */
final class Callers {

    /** A healthy node gets a write's version within this. After it, loading afresh is the quicker way. */
    private static final long VERSION_WAIT = Duration.ofMillis(25).toNanos();

    private static final long MAX_ROUNDS_AWAITED = 100;

    private final Transactions transactions;
    private final Progress progress;
    private final Guard guard;
    private final Clock clock;

    @SuppressWarnings("ThreadLocalUsage") // One for each node: a load of one is nothing to another.
    private final ThreadLocal<@Nullable LoadFrame> loads = new ThreadLocal<>();

    private final AtomicInteger particular = new AtomicInteger();

    Callers(Transactions transactions, Progress progress, Guard guard, Clock clock) {
        this.transactions = transactions;
        this.progress = progress;
        this.guard = guard;
        this.clock = clock;
    }

    /** Whether an L1 hit on this thread needs no bookkeeping and no look at its own writes. Allocates nothing. */
    boolean isPlain() {
        return particular.get() == 0 || (loads.get() == null && !transactions.hasInvalidated());
    }

    Caller current(@Nullable Version atLeast) {
        LoadFrame outer = loads.get();
        Transaction transaction = transactions.current();
        long floor =
                Math.max(outer == null ? Clock.NEVER : outer.floor, atLeast == null ? Clock.NEVER : floor(atLeast));
        return new Caller(outer, transaction, transaction == null && transactions.inSession(), floor);
    }

    /** The write behind a version has committed by now, so a node that is behind it can demand data from after now. */
    private long floor(Version version) {
        if (progress.hasApplied(version)) {
            return Clock.NEVER;
        }
        Stamp now = guard.stamp();
        boolean near = now.view.logId == version.logId()
                && version.number() - now.asOf <= MAX_ROUNDS_AWAITED
                && progress.freshAsOf() > guard.notBefore(now.started, Clock.NEVER);
        if (near && progress.await(() -> progress.hasApplied(version), VERSION_WAIT)) {
            return Clock.NEVER;
        }
        return clock.nanos();
    }

    <T> T runLoad(LoadFrame frame, Supplier<T> load) {
        countIn();
        loads.set(frame);
        try {
            return load.get();
        } finally {
            loads.set(frame.outer);
            countOut();
        }
    }

    void countIn() {
        particular.incrementAndGet();
    }

    void countOut() {
        particular.decrementAndGet();
    }
}
