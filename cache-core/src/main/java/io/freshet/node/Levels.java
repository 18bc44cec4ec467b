package io.freshet.node;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.Codec;
import io.freshet.Source;
import io.freshet.node.CacheSettings.Use;
import io.freshet.node.Values.Decoded;
import io.freshet.runtime.Clock;
import io.freshet.shared.Content;
import io.freshet.shared.Entry;
import io.freshet.shared.LockState;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes one cache's copies out of L1 and Redis and puts them in, each time under the guard. Thread-safe. */
final class Levels<K, V> {
    final String cache;
    final Values<V> values;
    final Lifetimes lifetimes;
    final SharedTier shared;

    private final CacheSettings settings;
    private final long staleLimit;
    private final boolean streamed;
    private final LocalTier<K, V> local;
    private final Progress progress;
    private final Puts puts;
    private final Guard guard;
    private final Clock clock;
    private final CacheMeters meters;
    private final ReadSampler sampler = new ReadSampler();

    Levels(
            String cache,
            Codec<V> codec,
            CacheSettings settings,
            LocalTier<K, V> local,
            CacheMeters meters,
            NodeParts node) {
        this.cache = cache;
        this.lifetimes = new Lifetimes(settings);
        this.values = new Values<>(cache, codec, settings, lifetimes, meters, node);
        this.shared = new SharedTier(cache, codec.shape(), settings, node);
        this.settings = settings;
        this.staleLimit = settings.staleIfError().toNanos();
        this.streamed = node.settings().tapped().streamedCaches().contains(cache);
        this.local = local;
        this.progress = node.progress();
        this.puts = node.puts();
        this.guard = node.guard();
        this.clock = node.clock();
        this.meters = meters;
    }

    /** Returns the copy in L1 if it may be served, and nothing else needs doing. Allocates nothing. */
    @Nullable
    Copy<V> fromL1(K key, long freshAsOf) {
        Copy<V> copy = local.get(key);
        if (copy == null) {
            return null;
        }
        long now = clock.nanos();
        if (copy.isDue(now) || !copy.isCurrent(freshAsOf, guard.notBefore(now, Clock.NEVER))) {
            return null;
        }
        sampler.count(copy, now);
        return copy;
    }

    /** Answers what it can from this node's memory, and returns the rest. */
    List<Lookup<K, V>> readL1(List<Lookup<K, V>> lookups, Caller caller) {
        for (Lookup<K, V> lookup : lookups) {
            long freshAsOf = progress.freshAsOf();
            long untaggedAsOf = streamed ? freshAsOf : progress.freshButForStreamAsOf();
            // A put moves into L1 before it is forgotten, so in this order it cannot be missed.
            Put<?> put = puts.committed(cache, lookup.text);
            if (put == null || !offerLocal(lookup, put.copyIn(this), freshAsOf, caller)) {
                Copy<V> copy = local.get(lookup.canonical);
                // Only through a tag can the change log reach a cache that it does not feed.
                offerLocal(lookup, copy, copy != null && copy.tags.texts.isEmpty() ? untaggedAsOf : freshAsOf, caller);
            }
        }
        return Lookup.unanswered(lookups);
    }

    private boolean offerLocal(Lookup<K, V> lookup, @Nullable Copy<V> copy, long freshAsOf, Caller caller) {
        long now = clock.nanos();
        if (copy == null
                || !isAlive(copy.life(), copy.absent, lookup.tolerance, now)
                || !copy.isCurrent(freshAsOf, notBefore(lookup, now, caller))
                || missesOwnTagWrite(lookup, copy, freshAsOf)
                || caller.hasInvalidatedAny(copy.tags)
                || !lookup.offer(values.of(copy), Source.L1, Math.max(freshAsOf, copy.loadedAsOf), copy.tags.texts)) {
            return false;
        }
        served(lookup, copy, now);
        return true;
    }

    private void served(Lookup<K, V> lookup, Copy<V> copy, long now) {
        sampler.count(copy, now);
        lookup.due = copy.isDue(now) ? copy : null;
        lookup.restsOnPut = copy.restsOnPut;
    }

    private boolean isAlive(Life life, boolean absent, Tolerance tolerance, long now) {
        return switch (tolerance) {
            case REFRESHED -> now < life.expiresAt() && (absent || !lifetimes.needsRefresh(life, now));
            case UNEXPIRED -> now < Math.max(life.expiresAt(), life.dueAt());
            case EXPIRED -> now < life.expiresAt() + (absent ? 0 : lifetimes.grace);
            case STALE -> now < life.expiresAt() + staleLimit;
        };
    }

    /** Not even a stale answer may miss a write that its reader was promised, or one of this node's own. */
    private long notBefore(Lookup<K, V> lookup, long now, Caller caller) {
        if (lookup.tolerance != Tolerance.STALE) {
            return guard.notBefore(now, caller.floor());
        }
        return Math.max(guard.bound(now) - staleLimit, Math.max(caller.floor(), puts.lastOwnWrite(cache, lookup.text)));
    }

    /** The same for a copy's tags. Within the bound, such a write is pending or applied. */
    private boolean missesOwnTagWrite(Lookup<K, V> lookup, Copy<V> copy, long freshAsOf) {
        return lookup.tolerance == Tolerance.STALE
                && Stream.concat(copy.tags.texts.stream(), copy.tags.implied.stream())
                        .anyMatch(tag -> !copy.isCurrent(freshAsOf, puts.lastOwnWrite(Tags.CACHE, tag)));
    }

    /** Answers what it can from Redis. The lookups have one tolerance. */
    CompletableFuture<?> readL2(List<Lookup<K, V>> lookups, Caller caller, SharedTier.Locking locking) {
        Stamp asked = guard.stamp();
        lookups.forEach(lookup -> lookup.lock.state = LockState.NONE);
        // Entries have no load start, so only a fresh node can vouch for them.
        if (lookups.isEmpty()
                || settings.use() == Use.L1
                || asked.asOf == 0
                || progress.freshAsOf() <= notBefore(lookups.get(0), asked.started, caller)) {
            return completedFuture(lookups);
        }
        return shared.read(lookups, asked, caller, locking).thenRun(() -> {
            for (Lookup<K, V> lookup : lookups) {
                Sighting sighting = lookup.sighting;
                lookup.sighting = null;
                if (sighting != null) {
                    take(lookup, sighting, asked, caller);
                }
            }
        });
    }

    private void take(Lookup<K, V> lookup, Sighting sighting, Stamp asked, Caller caller) {
        Entry entry = sighting.entry();
        // No mark vouches for clears or other spellings of a key, since the sweeper deletes nothing for them.
        Stamp unswept = new Stamp(asked.view, entry.asOf());
        Stamp stamp = settings.normaliser() == null ? raised(entry, sighting.sweptAsOf(), asked) : unswept;
        Demand demand = guard.demand(cache, lookup.text, caller.floor());
        long now = clock.nanos();
        Life life = lifetimes.ofEntry(entry, asked.started);
        if (!demand.withNotBefore(notBefore(lookup, now, caller)).accepts(stamp, Clock.NEVER)
                || !isUncleared(unswept)
                || !isAlive(life, entry.content().isAbsent(), lookup.tolerance, now)) {
            return;
        }
        Decoded<V> decoded = values.decode(lookup.text, entry, life);
        if (decoded == null) {
            return;
        }
        Copy<V> copy = decoded.copy();
        // Judged now that the copy holds its tokens. No receipt vouches for a clear of all tags, or for an implied tag.
        boolean unvouched = entry.asOf() < asked.view.lastClear(Tags.CACHE) || !copy.tags.implied.isEmpty();
        // A stale answer is past the bound anyway, and is compared with the own writes themselves.
        long currentAsOf = lookup.tolerance == Tolerance.STALE ? Long.MAX_VALUE : demand.freshAsOf();
        if (guard.admitsLate(copy.tags, unvouched ? unswept : raised(entry, sighting.tagsAsOf(), asked), currentAsOf)
                && !missesOwnTagWrite(lookup, copy, demand.freshAsOf())
                && !caller.hasInvalidatedAny(copy.tags)
                && lookup.offer(decoded.value(), Source.L2, demand.freshAsOf(), copy.tags.texts)) {
            local.admit(lookup.canonical, copy, () -> guard.admits(cache, lookup.text, stamp) && isUncleared(unswept));
            served(lookup, copy, now);
        }
    }

    /** No further than the node has come: a key that it has foreseen may have become a clear that it has yet to learn of. */
    private static Stamp raised(Entry entry, long sweptAsOf, Stamp asked) {
        return new Stamp(asked.view, Math.max(entry.asOf(), Math.min(sweptAsOf, asked.asOf)));
    }

    private boolean isUncleared(Stamp stamp) {
        return stamp.asOf >= stamp.view.lastClear(cache);
    }

    /**
     * Stores committed data in both levels, unless the key or one of its tags was invalidated meanwhile. Returns whether
     * it was sent to Redis, which also frees the key's lock.
     */
    boolean store(String key, Loaded<V> loaded) {
        if (!loaded.storable()) {
            return false;
        }
        Stamp stamp = loaded.stamp();
        Copy<V> copy = loaded.copy();
        // Read before the checks, which then show that the copy is good up to here.
        long applied = stamp.view.applied();
        if (!guard.admits(copy.tags, stamp)
                || !local.admit(local.key(key), copy, () -> guard.admits(cache, key, stamp))) {
            meters.refused.increment();
            return false;
        }
        meters.stored.increment();
        Content content = loaded.content();
        return content != null && applied > 0 && shared.fill(key, new Stamp(stamp.view, applied), copy, content);
    }
}
