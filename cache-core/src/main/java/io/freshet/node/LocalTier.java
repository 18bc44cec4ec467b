package io.freshet.node;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import io.freshet.HotKey;
import io.freshet.KeyCodec;
import io.freshet.Keys;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cache's L1. Every copy in it reflects every write that the node has applied, so a hit checks only time.
 *
 * <p>Thread-safe. Admission and eviction both run inside the key's {@code compute}, and whoever evicts has already
 * made admission refuse the old copies: either the copy is refused, or it is there to be evicted. Dropping replaces
 * the maps, after the same precaution; a copy admitted to the old ones is never seen.
 *
 * <p>Absences have a small map of their own, so that no number of them displaces a value. It changes only inside the
 * {@code compute} of the values' map.
 *
 * <p>Copies are stored under the key as rebuilt from its text form, which is the key that an eviction rebuilds too.
 */
final class LocalTier<K, V> implements Tier {
    private static final int ABSENT_SHARE = 10;

    /** Caffeine evicts in the background, and a few hundred admissions may wait for that. */
    private static final int HEAVY_SHARE = 10_000;

    private record Maps<K, V>(Cache<K, Copy<V>> values, Cache<K, Copy<V>> absences, Deque<Iterator<Copy<V>>> tour) {}

    private final KeyCodec<K> keys;
    private final CacheSettings settings;
    private final CacheMeters meters;
    private final Executor executor;
    private volatile Maps<K, V> maps;

    LocalTier(KeyCodec<K> keys, CacheSettings settings, Executor executor, CacheMeters meters) {
        this.keys = keys;
        this.settings = settings;
        this.meters = meters;
        this.executor = executor;
        this.maps = empty();
    }

    private Maps<K, V> empty() {
        long absentBytes = settings.l1Bytes() / ABSENT_SHARE;
        return new Maps<>(
                empty(settings.l1Bytes() - absentBytes, settings.l1Entries()),
                empty(absentBytes, settings.l1Entries()),
                new ArrayDeque<>(2));
    }

    private Cache<K, Copy<V>> empty(long bytes, long entries) {
        // An entry weighs at least its share, so one limit on weight is also the limit on entries.
        int share = (int) Math.min(bytes / entries, Integer.MAX_VALUE);
        return Caffeine.newBuilder()
                .executor(executor)
                .maximumWeight(share == 0 ? bytes : share * entries)
                .<K, Copy<V>>weigher((key, copy) -> Math.max(share, copy.weight))
                .evictionListener((key, copy, cause) -> meters.evictions.increment())
                .build();
    }

    K key(String text) {
        return keys.fromParts(Keys.split(text));
    }

    private @Nullable K keyIfExpressible(String text) {
        try {
            return key(text);
        } catch (RuntimeException e) {
            // Some other writer's key, which this cache's type cannot express and so cannot hold.
            return null;
        }
    }

    @Nullable
    Copy<V> get(K key) {
        Maps<K, V> current = maps;
        Copy<V> copy = current.values().getIfPresent(key);
        return copy != null ? copy : current.absences().getIfPresent(key);
    }

    /** Finds a copy by its key's text, without counting that as a use. */
    @Nullable
    Copy<V> peek(String text) {
        K key = keyIfExpressible(text);
        if (key == null) {
            return null;
        }
        Maps<K, V> current = maps;
        Copy<V> copy = current.values().policy().getIfPresentQuietly(key);
        return copy != null ? copy : current.absences().policy().getIfPresentQuietly(key);
    }

    /** For one thread. Goes on with a tour of all copies, or starts the next, and returns how many it visited. */
    int visitNext(int most, Consumer<Copy<V>> visitor) {
        Maps<K, V> current = maps;
        Deque<Iterator<Copy<V>>> tour = current.tour();
        if (tour.isEmpty()) {
            tour.add(current.values().asMap().values().iterator());
            tour.add(current.absences().asMap().values().iterator());
        }
        int visited = 0;
        while (!tour.isEmpty()) {
            if (!tour.getFirst().hasNext()) {
                tour.removeFirst();
            } else if (visited == most) {
                break;
            } else {
                visitor.accept(tour.getFirst().next());
                visited++;
            }
        }
        return visited;
    }

    /** Stores the copy if the check, which runs under the key's lock, allows it. */
    boolean admit(K key, Copy<V> copy, BooleanSupplier allowed) {
        if (settings.use() == CacheSettings.Use.L2) {
            return allowed.getAsBoolean();
        }
        Maps<K, V> current = maps;
        boolean[] admitted = new boolean[1];
        current.values().asMap().compute(key, (same, old) -> {
            admitted[0] = allowed.getAsBoolean();
            if (!admitted[0]) {
                return old;
            }
            if (copy.absent) {
                current.absences().put(key, copy);
                return null;
            }
            current.absences().invalidate(key);
            if (old != null) {
                copy.takeReadsOf(old);
            }
            return copy;
        });
        if (copy.weight > settings.l1Bytes() / HEAVY_SHARE) {
            current.values().cleanUp();
        }
        return admitted[0];
    }

    @Override
    public void evict(String text) {
        K key = keyIfExpressible(text);
        if (key == null) {
            return;
        }
        Maps<K, V> current = maps;
        current.values().asMap().compute(key, (same, old) -> {
            current.absences().invalidate(key);
            return null;
        });
    }

    @Override
    public void drop() {
        maps = empty();
    }

    private Stream<Cache<K, Copy<V>>> both() {
        Maps<K, V> current = maps;
        return Stream.of(current.values(), current.absences());
    }

    /** Frees the copies that expired before the given time. Removing a copy is always safe. */
    void purge(long expiredBefore) {
        both().forEach(map -> map.asMap().values().removeIf(copy -> copy.life().expiresAt() < expiredBefore));
    }

    /** Visits every copy. Caffeine's own order is that of insertion until a cache is half full. */
    List<HotKey> hottest(int limit, long now) {
        HotKeys<K> hottest = new HotKeys<>(limit);
        both().forEach(map -> map.asMap().forEach((key, copy) -> hottest.offer(key, copy.recentReads(now))));
        return hottest.hottestFirst(key -> Keys.join(keys.toParts(key)));
    }

    long size() {
        return both().mapToLong(Cache::estimatedSize).sum();
    }

    long weight() {
        return both().mapToLong(map -> eviction(map).weightedSize().orElseThrow())
                .sum();
    }

    /** Whether the values take nearly all their room. */
    boolean isFull() {
        Policy.Eviction<K, Copy<V>> values = eviction(maps.values());
        return values.weightedSize().orElseThrow() >= values.getMaximum() * 0.95;
    }

    private Policy.Eviction<K, Copy<V>> eviction(Cache<K, Copy<V>> map) {
        return map.policy().eviction().orElseThrow();
    }
}
