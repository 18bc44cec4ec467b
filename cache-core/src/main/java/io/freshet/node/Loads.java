package io.freshet.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.OverloadedException;
import io.freshet.Source;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Futures;
import io.freshet.runtime.Pace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs one cache's loaders, one at a time for each key. {@link LoadLocks} extends that to the cluster.
 *
 * <p>Thread-safe. The reader who puts a flight in the map leads it; the others wait and take its result if that meets
 * the demand that they arrived with. Those it does not meet share the next flight, which starts after they arrived,
 * whether or not its result can be stored. A reader lands its own flight before it waits for another, so batches
 * cannot deadlock.
 *
 * <p>A flight is overtaken once it has outlasted a reader's patience. That keeps a stalled load from holding up those
 * who cannot use it, and breaks cycles of nested loads, connections and locks.
 */
final class Loads<K, V> {
    /** For a reader who cannot use the flight, or may be the very reason that it is stuck. */
    static final long SHORT_PATIENCE = Duration.ofSeconds(1).toNanos();

    /** The first may have begun too early, and the second may have been built from older copies. */
    private static final int MAX_USELESS_RESULTS = 2;

    private final String cache;
    private final Levels<K, V> levels;
    private final LoaderCalls<K, V> calls;
    private final NodeParts node;
    private final Clock clock;
    private final long maxWait;
    private final LoadCap.Share share;
    private final LoadLocks<K, V> locks;
    private final Map<String, Flight<V>> flights = new ConcurrentHashMap<>();

    Loads(Levels<K, V> levels, CacheMeters meters, NodeParts node) {
        this.cache = levels.cache;
        this.levels = levels;
        this.calls = new LoaderCalls<>(levels, meters, node);
        this.node = node;
        this.share = node.loadCap().newShare(meters.refusedLoads);
        this.locks = new LoadLocks<>(levels, meters, node);
        this.clock = node.clock();
        this.maxWait = node.settings().loads().maxWait().toNanos();
    }

    /** Answers every lookup, or fails. Either way it frees their locks. */
    CompletableFuture<Void> load(List<Lookup<K, V>> lookups, Loader<K, V> loader, Caller caller) {
        return Futures.attempt(() -> start(Lookup.unanswered(lookups), loader, caller))
                .whenComplete((done, failure) -> lookups.forEach(levels.shared::unlock));
    }

    private CompletableFuture<Void> start(List<Lookup<K, V>> lookups, Loader<K, V> loader, Caller caller) {
        if (lookups.isEmpty()) {
            return CompletableFuture.allOf();
        }
        LoadFrame outer = caller.outerLoad();
        boolean wouldAwaitItself = false;
        for (Lookup<K, V> lookup : lookups) {
            wouldAwaitItself |= outer != null && outer.isLoading(cache, lookup.text);
        }
        if (wouldAwaitItself || !caller.canShareLoads()) {
            return loadAlone(lookups, loader, caller).thenRun(() -> {});
        }
        List<Waiter> open = new ArrayList<>();
        lookups.forEach(lookup -> open.add(new Waiter(lookup, caller)));
        return loadShared(open, loader, caller, clock.nanos() + maxWait);
    }

    /** Neither joins a flight nor offers one. */
    CompletableFuture<?> loadAlone(List<Lookup<K, V>> lookups, Loader<K, V> loader, Caller caller) {
        return node.loadCap()
                .run(
                        caller,
                        share,
                        clock.nanos() + maxWait,
                        () -> calls.call(lookups, loader, caller, caller.stamp(node.guard())));
    }

    private CompletableFuture<Void> loadShared(List<Waiter> open, Loader<K, V> loader, Caller caller, long deadline) {
        Flight<V> mine = new Flight<>(clock.nanos());
        List<Lookup<K, V>> led = new ArrayList<>();
        for (Waiter waiter : open) {
            if (waiter.board(mine)) {
                led.add(waiter.lookup);
            }
        }
        CompletableFuture<?> landed = Futures.attempt(() -> lead(mine, led, loader, caller, deadline))
                .whenComplete((results, failure) -> {
                    led.forEach(lookup -> flights.remove(lookup.text, mine));
                    mine.land(results, failure);
                });
        // A loader's future ends on a thread that has none of the caller's state, and may be an event loop.
        Caller now = landed.isDone() ? caller : node.callers().elsewhere(caller);
        return landed.thenCompose(done -> unanswered(open).isEmpty()
                ? CompletableFuture.allOf()
                : CompletableFuture.allOf(unanswered(open).stream()
                                .map(waiter -> waiter.await(now.pace(), deadline))
                                .toArray(CompletableFuture<?>[]::new))
                        .thenCompose(waited -> lookAgain(unanswered(open), now))
                        .thenCompose(looked -> {
                            List<Waiter> left = unanswered(open);
                            return left.isEmpty() ? CompletableFuture.allOf() : loadShared(left, loader, now, deadline);
                        }));
    }

    /** A flight that never started has probably found another node's result in Redis. */
    private CompletableFuture<?> lookAgain(List<Waiter> waiters, Caller caller) {
        waiters.forEach(waiter -> waiter.lookup.lock.outdate());
        List<Lookup<K, V>> likely = waiters.stream()
                .filter(waiter -> requireNonNull(waiter.awaited).landedUnstarted())
                .map(waiter -> waiter.lookup)
                .toList();
        return levels.readL2(levels.readL1(likely, caller), caller, SharedTier.Locking.NONE);
    }

    private List<Waiter> unanswered(List<Waiter> waiters) {
        List<Waiter> open = new ArrayList<>(waiters);
        open.removeIf(waiter -> waiter.lookup.answer() != null);
        return open;
    }

    private CompletableFuture<Map<String, Optional<Loaded<V>>>> lead(
            Flight<V> flight, List<Lookup<K, V>> led, Loader<K, V> loader, Caller caller, long deadline) {
        // The previous flight may have landed since this reader looked.
        return locks.awaitTurn(levels.readL1(led, caller), caller, deadline - maxWait)
                .thenCompose(missing -> {
                    if (missing.isEmpty()) {
                        return completedFuture(Map.of());
                    }
                    // A refresh can be tried again, and so never queues before a reader who has no value.
                    boolean refresh = missing.get(0).tolerance == Tolerance.REFRESHED;
                    return node.loadCap().run(caller, share, refresh ? clock.nanos() : deadline, () -> {
                        Stamp stamp = requireNonNull(caller.stamp(node.guard()));
                        flight.start(stamp);
                        return calls.call(missing, loader, caller, stamp);
                    });
                });
    }

    /** One reader's wait for one key. */
    private final class Waiter {
        final Lookup<K, V> lookup;
        private final Caller caller;
        private final Demand demand;

        private @Nullable Flight<V> awaited;
        private int uselessResults;

        Waiter(Lookup<K, V> lookup, Caller caller) {
            this.lookup = lookup;
            this.caller = caller;
            this.demand = node.guard().demand(cache, lookup.text, caller.floor());
        }

        /** Joins the key's flight, or makes the given one its flight and returns true. */
        @SuppressWarnings("ReferenceEquality")
        boolean board(Flight<V> mine) {
            awaited = flights.compute(
                    lookup.text,
                    (key, other) -> other == null
                                    || uselessResults >= MAX_USELESS_RESULTS
                                    || patienceEnds(other) <= mine.createdAt
                            ? mine
                            : other);
            return awaited == mine;
        }

        private long patienceEnds(Flight<V> flight) {
            boolean patient = flight.mayServe(demand) && !caller.holdsResources();
            return flight.createdAt + (patient ? maxWait : Math.min(SHORT_PATIENCE, maxWait / 2));
        }

        /** Ends with the lookup answered, or ready to board again. */
        CompletableFuture<Void> await(Pace pace, long deadline) {
            Flight<V> flight = requireNonNull(awaited);
            long limit = Math.min(patienceEnds(flight), deadline) - clock.nanos();
            return pace.until(flight.landed, limit).thenAccept(landed -> {
                if (landed) {
                    take(flight);
                } else if (clock.nanos() >= deadline) {
                    throw new OverloadedException(
                            "A load in the cache " + cache + " that this read shares outlasted loads.max-wait");
                }
            });
        }

        private void take(Flight<V> flight) {
            Loaded<V> loaded = flight.result(lookup.text, demand);
            if (loaded == null) {
                // The next would be withheld too, and the readers would load one after the other.
                uselessResults = flight.withheld(lookup.text) ? MAX_USELESS_RESULTS : uselessResults;
                return;
            }
            Copy<V> copy = loaded.copy();
            Stamp stamp = loaded.stamp();
            // Its tags were unknown on arrival, so they are judged as of now.
            long currentNow = Math.max(node.progress().freshAsOf(), copy.loadedAsOf);
            boolean usable = demand.accepts(stamp, copy.loadedAsOf)
                    && (stamp.started > demand.arrivedAt() || node.guard().admitsLate(copy.tags, stamp, currentNow));
            long currentAsOf = Math.max(demand.freshAsOf(), copy.loadedAsOf);
            if (!usable || !lookup.offer(levels.values.of(copy), Source.DATABASE, currentAsOf, copy.tags.texts)) {
                uselessResults++;
            } else {
                lookup.restsOnPut = copy.restsOnPut;
            }
        }
    }
}
