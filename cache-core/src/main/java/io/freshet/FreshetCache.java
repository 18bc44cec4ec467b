package io.freshet;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A cache whose reads never return a value that a write replaced more than {@code max-staleness} before.
 *
 * <p>A read tries this node's L1, then Redis, then the loader, which must read the primary database. Concurrent
 * readers of a key, on all nodes, share one load. Its exception reaches those on its node and is not cached; its
 * {@code null} is cached as absence. A loader may read other keys and caches. It runs on the caller's thread, unless
 * the cache has {@code refresh-ahead}, {@code serve-expired} or a {@code load-timeout}.
 *
 * <p>Invalidations join the current transaction, and commit or roll back with it. Outside a transaction they commit
 * before the call returns, so call them after the change.
 *
 * <p>Every method is thread-safe and throws {@link IllegalArgumentException} for a key that {@link Keys} refuses.
 * Those that load throw {@link OverloadedException} when their wait for a load runs out.
 */
public interface FreshetCache<K, V> {

    /** The most keys in one read. */
    int MAX_BATCH = 10_000;

    String name();

    /** Returns the value from L1 or Redis, or null if neither holds a usable one. */
    @Nullable
    V get(K key);

    /** Returns the value, loading it if need be, or null if the loader finds none. */
    @Nullable
    V get(K key, Function<? super K, ? extends @Nullable V> loader);

    /**
     * Reads many keys with one round trip to Redis, or two for the first misses after a run of hits. It calls the loader
     * at most once, unless other readers' loads turn out to be of no use.
     *
     * @param loader gets the keys that are not cached, and leaves out of its result those that do not exist
     * @return the values that exist, in the keys' order
     */
    Map<K, V> getAll(Collection<? extends K> keys, Function<Set<K>, Map<K, V>> loader);

    /** Skips the cache, also for the loader's own reads. The result is stored like any load's, and announces nothing. */
    @Nullable
    V reload(K key, Function<? super K, ? extends @Nullable V> loader);

    /**
     * Like {@link #get(Object, Function)}, but also tells which level answered.
     *
     * @param atLeast a write, from any node, that the answer must reflect
     */
    Read<V> read(K key, Function<? super K, ? extends @Nullable V> loader, @Nullable Version atLeast);

    /**
     * Like {@link #getAll}, but also tells which level answered.
     *
     * @param atLeast a write, from any node, that the answers must reflect
     * @return an answer for each key, in the keys' order
     */
    Map<K, Read<V>> readAll(
            Collection<? extends K> keys, Function<Set<K>, Map<K, V>> loader, @Nullable Version atLeast);

    /**
     * Invalidates the key, and keeps the value unless another write to the key may have overtaken it. That is judged
     * from the start of the transaction, or from this reader's miss, or else from now: so use {@link #update} for a
     * change outside a transaction.
     */
    Write put(K key, @Nullable V value);

    /**
     * Runs a change, and puts its result. The invalidation joins every transaction that commits on this thread while
     * the change runs.
     */
    Write update(K key, Supplier<? extends @Nullable V> change);

    /** Removes the key from every node and from Redis. */
    default Write invalidate(K key) {
        return invalidateAll(List.of(key));
    }

    /** Removes the keys from every node and from Redis. Over 256 KiB of keys in one transaction become a clear. */
    Write invalidateAll(Collection<? extends K> keys);

    /** Removes every entry of this cache, everywhere, at constant cost. */
    Write clear();

    /**
     * Returns a view that tags what it loads or puts, absence included. A value also gets the tags of the cached
     * values that its loader read.
     *
     * @see Freshet#invalidateTags
     */
    FreshetCache<K, V> tagged(BiFunction<? super K, ? super @Nullable V, ? extends Collection<String>> tags);

    /**
     * Returns a view whose loading reads answer keys that do not exist from a Bloom filter. The filter is built in the
     * background and learns each invalidated key, so every insertion must invalidate its key. Make the view once.
     *
     * @throws IllegalStateException if the cache already has 16 filters
     */
    FreshetCache<K, V> filtered(KeyScan<? extends K> existing);

    AsyncCache<K, V> async();
}
