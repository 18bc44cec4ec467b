package io.freshet;

import java.util.Collection;
import java.util.concurrent.CompletableFuture;

/** This process's node in a namespace: it follows the log and keeps its caches coherent with every other node's. */
public interface Freshet {
    /**
     * Opens a cache. Its settings come from the configuration, by name. Opening it again with equal codecs gives the
     * same cache; with others, one that shares its invalidations and has an L1 of its own.
     *
     * @throws IllegalArgumentException if the name is empty, longer than 128 bytes, holds a control character or is
     *     {@code #tags} or {@code #barriers}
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

    /** Tells how far this node has provably followed the log. */
    Freshness freshness();
}
