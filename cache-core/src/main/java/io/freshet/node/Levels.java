package io.freshet.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.Codec;
import io.freshet.Source;
import io.freshet.node.CacheSettings.Use;
import io.freshet.node.Values.Decoded;
import io.freshet.runtime.Clock;
import io.freshet.shared.Entry;
import io.freshet.shared.SharedEntries;
import io.freshet.shared.SharedEntries.Found;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes one cache's copies out of L1 and Redis and puts them in, each time under the guard. Thread-safe. */
final class Levels<K, V> {
    final String cache;
    final Values<V> values;

    private final CacheSettings settings;
    private final long fingerprint;
    private final LocalTier<K, V> local;
    private final SharedEntries shared;
    private final Progress progress;
    private final Puts puts;
    private final Guard guard;
    private final Clock clock;
    private final CacheMeters meters;

    Levels(
            String cache,
            Codec<V> codec,
            CacheSettings settings,
            LocalTier<K, V> local,
            CacheMeters meters,
            NodeParts node) {
        this.cache = cache;
        this.values = new Values<>(cache, codec, settings, meters, node);
        this.settings = settings;
        this.fingerprint = UUID.nameUUIDFromBytes(
                        (node.settings().application() + '\n' + codec.shape()).getBytes(UTF_8))
                .getLeastSignificantBits();
        this.local = local;
        this.shared = node.shared();
        this.progress = node.progress();
        this.puts = node.puts();
        this.guard = node.guard();
        this.clock = node.clock();
        this.meters = meters;
    }

    /** Returns the copy in L1 if it may be served. Allocates nothing. */
    @Nullable
    Copy<V> fromL1(K key, long freshAsOf, long floor) {
        return ifServable(local.get(key), freshAsOf, floor);
    }

    private @Nullable Copy<V> ifServable(@Nullable Copy<V> copy, long freshAsOf, long floor) {
        if (copy == null) {
            return null;
        }
        long now = clock.nanos();
        return copy.isServable(freshAsOf, guard.notBefore(now, floor), now) ? copy : null;
    }

    /** Answers what it can from this node's memory, and returns the rest. */
    List<Lookup<K, V>> readL1(List<Lookup<K, V>> lookups, Caller caller) {
        for (Lookup<K, V> lookup : lookups) {
            long freshAsOf = progress.freshAsOf();
            // A put moves into L1 before it is forgotten, so in this order it cannot be missed.
            Put<?> put = puts.committed(cache, lookup.text);
            Copy<V> copy = put == null ? null : ifServable(put.copyIn(this), freshAsOf, caller.floor());
            copy = copy != null ? copy : fromL1(lookup.canonical, freshAsOf, caller.floor());
            if (copy != null && !caller.hasInvalidatedAny(copy.tags)) {
                lookup.offer(values.of(copy), Source.L1, Math.max(freshAsOf, copy.loadedAsOf), copy.tags.texts);
            }
        }
        return Lookup.unanswered(lookups);
    }

    /** Answers what it can from Redis. */
    CompletableFuture<?> readL2(List<Lookup<K, V>> lookups, Caller caller) {
        Stamp asked = guard.stamp();
        // Entries have no load start, so only a fresh node can vouch for them.
        if (lookups.isEmpty()
                || settings.use() == Use.L1
                || asked.asOf == 0
                || progress.freshAsOf() <= guard.notBefore(asked.started, caller.floor())) {
            return completedFuture(lookups);
        }
        List<String> texts = lookups.stream().map(lookup -> lookup.text).toList();
        return shared.read(asked.view.logId, cache, texts, caller.pace()).thenAccept(entries -> {
            for (Lookup<K, V> lookup : lookups) {
                Found found = entries.get(lookup.text);
                if (found != null && found.entry().fingerprint() == fingerprint) {
                    take(lookup, found, asked, caller);
                }
            }
        });
    }

    private void take(Lookup<K, V> lookup, Found found, Stamp asked, Caller caller) {
        Entry entry = found.entry();
        // A mark vouches only for what the sweeper deletes: not for clears, tags or other spellings of a key.
        Stamp unswept = new Stamp(asked.view, entry.asOf());
        Stamp stamp = settings.normaliser() == null ? new Stamp(asked.view, found.sweptAsOf()) : unswept;
        Demand demand = guard.demand(cache, lookup.text, caller.floor());
        if (!demand.accepts(stamp, Clock.NEVER) || !isUncleared(unswept) || entry.ttlMillis() <= 0) {
            return;
        }
        Decoded<V> decoded = values.decode(lookup.text, entry, asked.started);
        if (decoded == null) {
            return;
        }
        Copy<V> copy = decoded.copy();
        if (guard.admits(copy.tags, unswept)
                && !caller.hasInvalidatedAny(copy.tags)
                && lookup.offer(decoded.value(), Source.L2, demand.freshAsOf(), copy.tags.texts)) {
            local.admit(lookup.canonical, copy, () -> guard.admits(cache, lookup.text, stamp) && isUncleared(unswept));
        }
    }

    private boolean isUncleared(Stamp stamp) {
        return stamp.asOf >= stamp.view.lastClear(cache);
    }

    /** Stores committed data in both levels, unless the key or one of its tags was invalidated meanwhile. */
    void store(String key, Loaded<V> loaded) {
        if (!loaded.storable()) {
            return;
        }
        Stamp stamp = loaded.stamp();
        Copy<V> copy = loaded.copy();
        // Read before the checks, which then show that the copy is good up to here.
        long applied = stamp.view.applied();
        if (!guard.admits(copy.tags, stamp)
                || !local.admit(local.key(key), copy, () -> guard.admits(cache, key, stamp))) {
            meters.refused.increment();
            return;
        }
        meters.stored.increment();
        long ttlMillis = NANOSECONDS.toMillis(copy.expiresAt - clock.nanos());
        if (applied > 0 && ttlMillis > 0 && values.mayGoToRedis(loaded)) {
            shared.fill(
                    stamp.view.logId,
                    cache,
                    key,
                    new Entry(applied, fingerprint, ttlMillis, copy.tags.texts, loaded.bytes()));
        }
    }
}
