package io.freshet.node;

import io.freshet.OverloadedException;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Futures;
import io.freshet.runtime.Pace;
import java.util.concurrent.CompletableFuture;

/**
 * Limits a node's concurrent loads. Thread-safe.
 *
 * <p>A quarter of the places is kept for callers in a transaction or session. They already hold connections, so if
 * loads that wait for a connection could take every place, each side would wait for the other.
 *
 * <p>One cache's asynchronous loads get only half. They may read other caches from threads on which that is not known
 * to be nested, and those reads need places of their own.
 */
final class LoadCap {
    private final int maxLoads;
    private final long maxWait;
    private final Clock clock;
    private final Pace nonBlocking;
    private final Places all;
    private final Places withoutConnection;

    LoadCap(NodeSettings settings, Clock clock, Pace nonBlocking) {
        this.maxLoads = settings.loads().maxConcurrent();
        this.maxWait = settings.loads().maxWait().toNanos();
        this.clock = clock;
        this.nonBlocking = nonBlocking;
        all = new Places(maxLoads);
        withoutConnection = new Places(maxLoads - maxLoads / 4);
    }

    /** Each cache keeps one of these. */
    Places newAsyncShare() {
        return new Places(Math.max(1, maxLoads / 2));
    }

    /** A nested load runs in its outer load's place. */
    <T> CompletableFuture<T> run(Caller caller, Places cachesShare, long deadline, Futures.Step<T> load) {
        if (caller.outerLoad() != null) {
            return Futures.attempt(load);
        }
        Futures.Step<T> capped = () -> under(all, caller.pace(), deadline, load);
        Futures.Step<T> queued =
                caller.mayHoldConnection() ? capped : () -> under(withoutConnection, caller.pace(), deadline, capped);
        return Futures.attempt(caller.async() ? () -> under(cachesShare, caller.pace(), deadline, queued) : queued);
    }

    private <T> CompletableFuture<T> under(Places places, Pace pace, long deadline, Futures.Step<T> load) {
        return places.take(pace, deadline - clock.nanos()).thenCompose(taken -> {
            if (!taken) {
                throw new OverloadedException("This node is at its cap of " + maxLoads
                        + " concurrent loads, and none ended within loads.max-wait");
            }
            CompletableFuture<T> loaded = Futures.attempt(load);
            if (loaded.isDone()) {
                places.give();
            } else {
                // A future that never completes must not keep its place for ever.
                var unused = nonBlocking.until(loaded, maxWait).thenRun(places::give);
            }
            return loaded;
        });
    }

    int running() {
        return maxLoads - all.free();
    }
}
