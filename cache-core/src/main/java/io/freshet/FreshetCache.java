package io.freshet;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A cache whose reads never return a value that a write replaced more than {@code max-staleness} before.
 *
 * <p>A read tries this node's L1, then Redis, then the loader, which runs on the caller's thread and must read the
 * primary database. Concurrent readers of a key share one load. Its exception reaches them all and is not cached; its
 * {@code null} is cached as absence. A loader may read other keys and caches.
 *
 * <p>Invalidations join the current transaction, and commit or roll back with it. Outside a transaction they commit
 * before the call returns, so call them after the change.
 *
 * <p>Every method is thread-safe and throws {@link IllegalArgumentException} for a key that {@link Keys} refuses.
 * Those that load throw {@link OverloadedException} when their wait for a load runs out.
 */
public interface FreshetCache<K, V> {

    /** The most keys in one {@link #readAll}. */
    int MAX_BATCH = 10_000;

    String name();

    /** Returns the value from L1 or Redis, or null if neither holds a usable one. */
    @Nullable
    V get(K key);

    /** Returns the value, loading it if need be, or null if the loader finds none. */
    @Nullable
    V get(K key, Function<? super K, ? extends @Nullable V> loader);

    /**
     * Like {@link #get(Object, Function)}, but also tells which level answered.
     *
     * @param atLeast a write, from any node, that the answer must reflect
     */
    Read<V> read(K key, Function<? super K, ? extends @Nullable V> loader, @Nullable Version atLeast);

    /**
     * Reads many keys with one round trip to Redis.
     *
     * @param loader gets the keys that are not cached, and leaves out of its result those that do not exist
     * @param atLeast a write, from any node, that the answers must reflect
     * @return an answer for each key, in the keys' order
     */
    Map<K, Read<V>> readAll(
            Collection<? extends K> keys, Function<Set<K>, Map<K, V>> loader, @Nullable Version atLeast);

    /** Removes the key from every node and from Redis. */
    default Write invalidate(K key) {
        return invalidateAll(List.of(key));
    }

    /** Removes the keys from every node and from Redis. Over 256 KiB of keys in one transaction become a clear. */
    Write invalidateAll(Collection<? extends K> keys);

    /** Removes every entry of this cache, everywhere, at constant cost. */
    Write clear();
}
