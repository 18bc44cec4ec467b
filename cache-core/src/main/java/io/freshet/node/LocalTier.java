package io.freshet.node;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.freshet.KeyCodec;
import io.freshet.Keys;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One cache's L1. Every copy in it obeys the {@code asOf} rule, so a hit checks only time.
 *
 * <p>Thread-safe. Admission and eviction both run inside the key's {@code compute}, and whoever evicts has already
 * made admission refuse the old copies: either the copy is refused, or it is there to be evicted. Dropping replaces
 * the whole map, after the same precaution; a copy admitted to the old map is never seen.
 *
 * <p>Copies are stored under the key as rebuilt from its text form, which is the key that an eviction rebuilds too.
 */
final class LocalTier<K, V> {

    private final KeyCodec<K> keys;
    private final long maxBytes;
    private final Executor executor;
    private volatile Cache<K, Copy<V>> copies;

    LocalTier(KeyCodec<K> keys, long maxBytes, Executor executor) {
        this.keys = keys;
        this.maxBytes = maxBytes;
        this.executor = executor;
        this.copies = empty();
    }

    private Cache<K, Copy<V>> empty() {
        return Caffeine.newBuilder()
                .executor(executor)
                .maximumWeight(maxBytes)
                .<K, Copy<V>>weigher((key, copy) -> copy.weight)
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
        return copies.asMap().compute(key, (same, old) -> allowed.getAsBoolean() ? copy : old) == copy;
    }

    void evict(String text) {
        K key;
        try {
            key = key(text);
        } catch (RuntimeException e) {
            // Some other writer's key, which this cache's type cannot express and so cannot hold.
            return;
        }
        copies.asMap().compute(key, (same, old) -> null);
    }

    void drop() {
        copies = empty();
    }

    long size() {
        return copies.estimatedSize();
    }
}
