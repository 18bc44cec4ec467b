package io.freshet.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.OverloadedException;
import io.freshet.Source;
import io.freshet.runtime.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs one cache's loaders, one at a time for each key.
 *
 * <p>Thread-safe. The reader who puts a flight in the map leads it, on its own thread; the others wait and take its
 * result if that meets the demand that they arrived with. Those it does not meet share the next flight, which starts
 * after they arrived, whether or not its result can be stored. A reader lands its own flight before it waits for
 * another, so batches cannot deadlock.
 *
 * <p>A flight is overtaken once it has outlasted a reader's patience. That keeps a stalled load from holding up those
 * who cannot use it, and breaks cycles of nested loads, connections and locks.
 */
final class Loads<K, V> {

    /** For a reader who cannot use the flight, or may be the very reason that it is stuck. */
    private static final long SHORT_PATIENCE = Duration.ofSeconds(1).toNanos();

    /** The first may have begun too early, and the second may have been built from older copies. */
    private static final int MAX_USELESS_RESULTS = 2;

    private final String cache;
    private final Levels<K, V> levels;
    private final CacheMeters meters;
    private final NodeParts node;
    private final Clock clock;
    private final long maxWait;
    private final Map<String, Flight<V>> flights = new ConcurrentHashMap<>();

    Loads(String cache, Levels<K, V> levels, CacheMeters meters, NodeParts node) {
        this.cache = cache;
        this.levels = levels;
        this.meters = meters;
        this.node = node;
        this.clock = node.clock();
        this.maxWait = node.settings().maxLoadWait().toNanos();
    }

    /** Answers every lookup, or throws. */
    void load(List<Lookup<K, V>> lookups, Function<Set<K>, Map<K, V>> loader, Caller caller) {
        LoadFrame outer = caller.outerLoad();
        if (outer != null) {
            lookups.forEach(lookup -> outer.requireLoadable(cache, lookup.text));
        }
        long deadline = clock.nanos() + maxWait;
        if (caller.canShareLoads()) {
            loadShared(lookups, loader, caller, deadline);
        } else {
            loadAlone(lookups, loader, caller, deadline);
        }
    }

    private void loadAlone(
            List<Lookup<K, V>> lookups, Function<Set<K>, Map<K, V>> loader, Caller caller, long deadline) {
        Transaction transaction = caller.transaction();
        Stamp start = transaction == null ? null : transaction.start();
        Map<String, Loaded<V>> results =
                node.loadCap().run(caller, deadline, () -> call(lookups, loader, caller, start));
        if (transaction != null) {
            results.forEach((key, loaded) -> {
                if (loaded.storable() && !transaction.hasInvalidated(cache, key)) {
                    transaction.storeAfterCommit(loaded.copy().weight, () -> levels.store(key, loaded));
                }
            });
        }
    }

    private void loadShared(
            List<Lookup<K, V>> lookups, Function<Set<K>, Map<K, V>> loader, Caller caller, long deadline) {
        List<Waiter> open = new ArrayList<>();
        lookups.forEach(lookup -> open.add(new Waiter(lookup, caller)));
        while (!open.isEmpty()) {
            Flight<V> mine = new Flight<>(clock.nanos());
            List<Lookup<K, V>> led = new ArrayList<>();
            try {
                for (Waiter waiter : open) {
                    if (waiter.board(mine)) {
                        led.add(waiter.lookup);
                    }
                }
                lead(mine, led, loader, caller, deadline);
            } catch (Throwable e) {
                mine.fail(e);
                throw e;
            } finally {
                led.forEach(lookup -> flights.remove(lookup.text, mine));
                mine.land();
            }
            open.removeIf(waiter -> waiter.lookup.answer() != null || waiter.await(deadline));
        }
    }

    private void lead(
            Flight<V> flight,
            List<Lookup<K, V>> led,
            Function<Set<K>, Map<K, V>> loader,
            Caller caller,
            long deadline) {
        // The previous flight may have landed since this reader looked.
        List<Lookup<K, V>> missing = levels.readL1(led, caller.floor());
        if (missing.isEmpty()) {
            return;
        }
        Transaction transaction = caller.transaction();
        Stamp begun = transaction == null ? null : transaction.start();
        Map<String, Loaded<V>> results = node.loadCap().run(caller, deadline, () -> {
            Stamp stamp = begun != null ? begun : node.guard().stamp();
            flight.start(stamp);
            return call(missing, loader, caller, stamp);
        });
        results.forEach(levels::store);
        flight.succeed(results);
    }

    /** Answers the lookups. Returns what others could use, which is nothing if the data's age is unknown. */
    private Map<String, Loaded<V>> call(
            List<Lookup<K, V>> lookups, Function<Set<K>, Map<K, V>> loader, Caller caller, @Nullable Stamp stamp) {
        Set<K> keys = new LinkedHashSet<>();
        Set<String> texts = new HashSet<>();
        for (Lookup<K, V> lookup : lookups) {
            keys.add(lookup.given);
            texts.add(lookup.text);
        }
        LoadFrame frame = new LoadFrame(caller, cache, texts, stamp == null ? Clock.NEVER : stamp.started);
        long began = clock.nanos();
        Map<K, V> values;
        try {
            values = node.callers().runLoad(frame, () -> loader.apply(Collections.unmodifiableSet(keys)));
        } finally {
            meters.loads.record(clock.nanos() - began, NANOSECONDS);
        }
        Map<String, Loaded<V>> results = new HashMap<>();
        for (Lookup<K, V> lookup : lookups) {
            V value = values.get(lookup.given);
            if (stamp == null) {
                levels.skipOfUnknownAge();
            } else {
                results.put(lookup.text, levels.capture(lookup.text, value, stamp, frame.loadedAsOf()));
            }
            lookup.answer(value, Source.DATABASE, frame.loadedAsOf());
        }
        return results;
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

        /** Returns whether the lookup was answered. */
        boolean await(long deadline) {
            Flight<V> flight = requireNonNull(awaited);
            if (!flight.await(Math.min(patienceEnds(flight), deadline) - clock.nanos())) {
                if (clock.nanos() >= deadline) {
                    throw new OverloadedException(
                            "A load in the cache " + cache + " that this read shares outlasted loads.max-wait");
                }
                return false;
            }
            Loaded<V> loaded = flight.result(lookup.text, demand);
            if (loaded == null) {
                return false;
            }
            long loadedAsOf = loaded.copy().loadedAsOf;
            if (!demand.accepts(loaded.stamp(), loadedAsOf)) {
                uselessResults++;
                return false;
            }
            lookup.answer(levels.value(loaded.copy()), Source.DATABASE, Math.max(demand.freshAsOf(), loadedAsOf));
            return true;
        }
    }
}
