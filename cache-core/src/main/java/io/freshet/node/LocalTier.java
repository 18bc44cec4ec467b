package io.freshet.node;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.freshet.KeyCodec;
import io.freshet.Keys;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One cache's L1. Every copy in it reflects every write that the node has applied, so a hit checks only time.
 *
 * <p>Thread-safe. Admission and eviction both run inside the key's {@code compute}, and whoever evicts has already
 * made admission refuse the old copies: either the copy is refused, or it is there to be evicted. Dropping replaces
 * the whole map, after the same precaution; a copy admitted to the old map is never seen.
 *
 * <p>Copies are stored under the key as rebuilt from its text form, which is the key that an eviction rebuilds too.
 */
final class LocalTier<K, V> implements Tier {

    private final KeyCodec<K> keys;
    private final CacheSettings settings;
    private final CacheMeters meters;
    private final Executor executor;
    private volatile Cache<K, Copy<V>> copies;

    LocalTier(KeyCodec<K> keys, CacheSettings settings, Executor executor, CacheMeters meters) {
        this.keys = keys;
        this.settings = settings;
        this.meters = meters;
        this.executor = executor;
        this.copies = empty();
    }

    private Cache<K, Copy<V>> empty() {
        // An entry weighs at least its share, so one limit on weight is also the limit on entries.
        int share = (int) Math.min(settings.l1Bytes() / settings.l1Entries(), Integer.MAX_VALUE);
        return Caffeine.newBuilder()
                .executor(executor)
                .maximumWeight(share == 0 ? settings.l1Bytes() : share * settings.l1Entries())
                .<K, Copy<V>>weigher((key, copy) -> Math.max(share, copy.weight))
                .evictionListener((key, copy, cause) -> meters.evictions.increment())
                .build();
    }

    K key(String text) {
        return keys.fromParts(Keys.split(text));
    }

    @Nullable
    Copy<V> get(K key) {
        return copies.getIfPresent(key);
    }

    /** Stores the copy if the check, which runs under the key's lock, allows it. */
    @SuppressWarnings("ReferenceEquality")
    boolean admit(K key, Copy<V> copy, BooleanSupplier allowed) {
        if (settings.use() == CacheSettings.Use.L2) {
            return allowed.getAsBoolean();
        }
        return copies.asMap().compute(key, (same, old) -> allowed.getAsBoolean() ? copy : old) == copy;
    }

    @Override
    public void evict(String text) {
        K key;
        try {
            key = key(text);
        } catch (RuntimeException e) {
            // Some other writer's key, which this cache's type cannot express and so cannot hold.
            return;
        }
        copies.asMap().compute(key, (same, old) -> null);
    }

    @Override
    public void drop() {
        copies = empty();
    }

    long size() {
        return copies.estimatedSize();
    }
}
