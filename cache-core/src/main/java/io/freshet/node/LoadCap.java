package io.freshet.node;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.OverloadedException;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Futures;
import io.freshet.runtime.Pace;
import io.micrometer.core.instrument.Counter;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Limits a node's concurrent loads, and their rate. Thread-safe.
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
    private final @Nullable LoadRate rate;
    private final Places all;
    private final Places withoutConnection;

    LoadCap(NodeSettings settings, Clock clock, Pace nonBlocking) {
        this.maxLoads = settings.loads().maxConcurrent();
        this.maxWait = settings.loads().maxWait().toNanos();
        this.clock = clock;
        this.nonBlocking = nonBlocking;
        int perSecond = settings.loads().maxPerSecond();
        rate = perSecond == 0 ? null : new LoadRate(perSecond);
        all = new Places(maxLoads);
        withoutConnection = new Places(maxLoads - maxLoads / 4);
    }

    /** What each cache keeps of its own. */
    record Share(Places async, Counter refused) {}

    Share newShare(Counter refused) {
        return new Share(new Places(Math.max(1, maxLoads / 2)), refused);
    }

    /** A nested load runs in its outer load's place. */
    <T> CompletableFuture<T> run(Caller caller, Share share, long deadline, Futures.Step<T> load) {
        Turn turn = new Turn(caller.pace(), deadline, share.refused());
        // Innermost, or the loads that queued during a stall would all start at once.
        Futures.Step<T> step = rate == null ? load : paced(rate, turn, load);
        if (caller.outerLoad() == null) {
            step = under(all, turn, step);
            step = caller.mayHoldConnection() ? step : under(withoutConnection, turn, step);
            step = caller.async() ? under(share.async(), turn, step) : step;
        }
        return Futures.attempt(step);
    }

    /** For a load that nobody waits for. It never queues, and runs only if it leaves half of the places free. */
    <T> CompletableFuture<Optional<T>> runIfSpare(Futures.Step<T> load) {
        Supplier<CompletableFuture<Optional<T>>> paced = () -> rate == null || rate.bookIfUnused(clock.nanos())
                ? Futures.attempt(load).thenApply(Optional::of)
                : completedFuture(Optional.empty());
        return leaving(withoutConnection, 0, () -> leaving(all, Math.max(1, maxLoads / 2), paced));
    }

    private static <T> CompletableFuture<Optional<T>> leaving(
            Places places, int spare, Supplier<CompletableFuture<Optional<T>>> load) {
        return places.takeLeaving(spare)
                ? load.get().whenComplete((done, failure) -> places.give())
                : completedFuture(Optional.empty());
    }

    private record Turn(Pace pace, long deadline, Counter refused) {
        OverloadedException refuse(String reason) {
            refused.increment();
            return new OverloadedException(reason);
        }
    }

    private <T> Futures.Step<T> paced(LoadRate limit, Turn turn, Futures.Step<T> load) {
        return () -> {
            long now = clock.nanos();
            long start = limit.book(now, turn.deadline())
                    .orElseThrow(() -> turn.refuse(
                            "This node is at loads.max-per-second, and has no turn free within loads.max-wait"));
            return start <= now
                    ? load.start()
                    : turn.pace().pause(start - now).thenCompose(due -> Futures.attempt(load));
        };
    }

    private <T> Futures.Step<T> under(Places places, Turn turn, Futures.Step<T> load) {
        return () -> places.take(turn.pace(), turn.deadline() - clock.nanos()).thenCompose(taken -> {
            if (!taken) {
                throw turn.refuse("This node is at its cap of " + maxLoads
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
