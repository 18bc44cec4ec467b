package io.freshet;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** This process's node in a namespace: it follows the log and keeps its caches coherent with every other node's. */
public interface Freshet {
    /**
     * Opens a cache. Its settings come from the configuration, by name. Opening it again with equal codecs gives the
     * same cache; with others, one that shares its invalidations and has an L1 of its own.
     *
     * @throws IllegalArgumentException if the name is empty, longer than 128 bytes, holds a control character or is
     *     {@code #tags}, {@code #barriers} or {@code #hot}
     * @throws IllegalStateException if the name is already open with 16 other pairs of codecs
     */
    <K, V> FreshetCache<K, V> cache(String name, KeyCodec<K> keys, Codec<V> values);

    /** Opens a cache with {@link KeyCodec#of} and the node's {@link #codecs}. */
    @SuppressWarnings("unchecked") // The codec is made for V.
    default <K, V> FreshetCache<K, V> cache(String name, Class<K> keys, Class<V> values) {
        return cache(name, KeyCodec.of(keys), (Codec<V>) codecs().of(values));
    }

    /** The same, for values of a generic type. */
    @SuppressWarnings("unchecked")
    default <K, V> FreshetCache<K, V> cache(String name, Class<K> keys, TypeOf<V> values) {
        return cache(name, KeyCodec.of(keys), (Codec<V>) codecs().of(values.type()));
    }

    Codecs codecs();

    /**
     * Removes every entry that carries one of the tags, from all caches and nodes. It joins a transaction like any
     * invalidation, and its cost does not depend on the number of entries.
     *
     * @throws IllegalArgumentException if a tag is empty or longer than a key may be
     * @see FreshetCache#tagged
     */
    Write invalidateTags(Collection<String> tags);

    /** Like {@link Write#awaitEverywhere}, for every write that has committed by now, whoever made it. */
    void awaitEverywhere();

    /** Like {@link #awaitEverywhere}, but blocks nothing. */
    CompletableFuture<Void> whenEverywhere();

    /**
     * Lists the keys that this node has lately read most, hottest first. It visits every copy in the cache's L1.
     *
     * @throws IllegalArgumentException unless the limit is from 1 to 100,000
     */
    List<HotKey> hotKeys(String cache, int limit);

    /** Lists the last 100 entries that this node's auditor found outdated, latest first. See the setting {@code audit}. */
    List<Finding> findings();

    /**
     * Fetches the cluster's hottest entries from Redis, for each open cache that has {@code warm-up-keys}. It loads
     * nothing, and gives up after the limit. Returns how many it fetched.
     */
    int warmUp(Duration limit);

    /**
     * Tells the listener the cache's name whenever a read gets a {@linkplain Read#stale stale} answer. It covers the
     * reads that this thread begins until the watch is closed. An asynchronous one may tell it later, on another thread.
     */
    Watch onStaleAnswer(Consumer<String> listener);

    /** Tells how far this node has provably followed the log. */
    Freshness freshness();
}
