package io.freshet.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.Codec;
import io.freshet.Source;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Pace;
import io.freshet.shared.Entry;
import io.freshet.shared.SharedEntries;
import io.freshet.shared.SharedEntries.Found;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one cache's copies out of L1 and Redis and puts them in, each time under the guard. Thread-safe. */
final class Levels<K, V> {

    private static final Logger LOG = LoggerFactory.getLogger(Levels.class);
    private static final int MAX_WARNINGS = 100;
    private static final int MAX_VALUE_BYTES = 4 * 1024 * 1024;

    private final String cache;
    private final Codec<V> codec;
    private final CacheSettings settings;
    private final long fingerprint;
    private final LocalTier<K, V> local;
    private final SharedEntries shared;
    private final Progress progress;
    private final Guard guard;
    private final Clock clock;
    private final CacheMeters meters;
    private final Set<String> warnings = ConcurrentHashMap.newKeySet();

    Levels(String cache, Codec<V> codec, LocalTier<K, V> local, CacheMeters meters, NodeParts node) {
        this.cache = cache;
        this.codec = codec;
        this.settings = node.settings().caches().apply(cache);
        this.fingerprint = UUID.nameUUIDFromBytes(
                        (node.settings().application() + '\n' + codec.shape()).getBytes(UTF_8))
                .getLeastSignificantBits();
        this.local = local;
        this.shared = node.shared();
        this.progress = node.progress();
        this.guard = node.guard();
        this.clock = node.clock();
        this.meters = meters;
    }

    /** Returns the copy in L1 if it may be served. Allocates nothing. */
    @Nullable
    Copy<V> fromL1(K key, long freshAsOf, long floor) {
        Copy<V> copy = local.get(key);
        if (copy == null) {
            return null;
        }
        long now = clock.nanos();
        return copy.isServable(freshAsOf, guard.notBefore(now, floor), now) ? copy : null;
    }

    /** Answers what it can from L1, and returns the rest. */
    List<Lookup<K, V>> readL1(List<Lookup<K, V>> lookups, long floor) {
        for (Lookup<K, V> lookup : lookups) {
            long freshAsOf = progress.freshAsOf();
            Copy<V> copy = fromL1(lookup.canonical, freshAsOf, floor);
            if (copy != null) {
                lookup.answer(copy.value(codec), Source.L1, Math.max(freshAsOf, copy.loadedAsOf));
            }
        }
        return Lookup.unanswered(lookups);
    }

    /** Answers what it can from Redis. */
    void readL2(List<Lookup<K, V>> lookups, long floor) {
        Stamp asked = guard.stamp();
        // Entries have no load start, so only a fresh node can vouch for them.
        if (lookups.isEmpty() || asked.asOf == 0 || progress.freshAsOf() <= guard.notBefore(asked.started, floor)) {
            return;
        }
        List<String> texts = lookups.stream().map(lookup -> lookup.text).toList();
        Map<String, Found> entries =
                shared.read(asked.view.logId, cache, texts, Pace.BLOCKING).join();
        for (Lookup<K, V> lookup : lookups) {
            Found found = entries.get(lookup.text);
            if (found != null && found.entry().fingerprint() == fingerprint) {
                take(lookup, found, asked, floor);
            }
        }
    }

    private void take(Lookup<K, V> lookup, Found found, Stamp asked, long floor) {
        Entry entry = found.entry();
        Stamp stamp = new Stamp(asked.view, found.sweptAsOf(), Clock.NEVER);
        Demand demand = guard.demand(cache, lookup.text, floor);
        // The sweeper deletes nothing for a clear, so a mark does not vouch against one.
        if (!demand.accepts(stamp, Clock.NEVER) || !isUncleared(entry, stamp) || entry.ttlMillis() <= 0) {
            return;
        }
        byte[] bytes = entry.value();
        V value;
        try {
            value = bytes == null ? null : codec.decode(bytes);
        } catch (RuntimeException e) {
            warnOnce("an entry from Redis cannot be decoded, and counts as a miss", e);
            return;
        }
        long ttl = Math.min(MILLISECONDS.toNanos(entry.ttlMillis()), settings.ttlNanos(bytes == null));
        Copy<V> copy = new Copy<>(
                lookup.text, value, bytes, value == null || codec.isImmutable(value), Clock.NEVER, asked.started + ttl);
        local.admit(lookup.canonical, copy, () -> guard.admits(cache, lookup.text, stamp) && isUncleared(entry, stamp));
        lookup.answer(value, Source.L2, demand.freshAsOf());
    }

    private boolean isUncleared(Entry entry, Stamp stamp) {
        return entry.asOf() >= stamp.view.lastClear(cache);
    }

    /** Captures a loader's value, before its caller can change it. */
    Loaded<V> capture(String key, @Nullable V value, Stamp stamp, long loadedAsOf) {
        byte[] bytes = value == null ? null : encode(value);
        long expiresAt = clock.nanos() + settings.ttlNanos(value == null);
        boolean storable = value == null || (bytes != null && bytes.length <= MAX_VALUE_BYTES);
        if (!storable) {
            meters.unstorable.increment();
        }
        return new Loaded<>(
                stamp,
                new Copy<>(key, value, bytes, value == null || codec.isImmutable(value), loadedAsOf, expiresAt),
                bytes,
                storable);
    }

    private byte @Nullable [] encode(V value) {
        try {
            byte[] bytes = codec.encode(value);
            if (!codec.isImmutable(value)) {
                // Otherwise a codec that cannot read its own bytes would fail every hit.
                codec.decode(bytes);
            }
            return bytes;
        } catch (RuntimeException e) {
            warnOnce("a value of " + value.getClass().getName() + " cannot be encoded, and is not cached", e);
            return null;
        }
    }

    @Nullable
    V value(Copy<V> copy) {
        return copy.value(codec);
    }

    /** Stores committed data in both levels, unless the key was invalidated meanwhile. */
    void store(String key, Loaded<V> loaded) {
        if (!loaded.storable()) {
            return;
        }
        Stamp stamp = loaded.stamp();
        // Read before the check, which then shows that the copy is good up to here.
        long applied = stamp.view.applied();
        if (!local.admit(local.key(key), loaded.copy(), () -> guard.admits(cache, key, stamp))) {
            meters.refused.increment();
            return;
        }
        long ttlMillis = NANOSECONDS.toMillis(loaded.copy().expiresAt - clock.nanos());
        if (applied > 0 && ttlMillis > 0) {
            shared.fill(stamp.view.logId, cache, key, new Entry(applied, fingerprint, ttlMillis, loaded.bytes()));
        }
    }

    void skipOfUnknownAge() {
        meters.unstorable.increment();
        warnOnce(
                "a value loaded in a session that Freshet did not see begin, such as JPA's open-in-view, is not cached");
    }

    /** Only the exception's type is logged, since its message may quote the value. */
    private void warnOnce(String problem, RuntimeException e) {
        warnOnce(problem + ": " + e.getClass().getName());
        LOG.debug("The failure in full", e);
    }

    private void warnOnce(String problem) {
        if (warnings.size() < MAX_WARNINGS && warnings.add(problem)) {
            LOG.warn("In the cache {}, {}", cache, problem);
        }
    }
}
