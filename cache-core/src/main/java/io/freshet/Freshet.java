package io.freshet;

/** This process's node in a namespace: it follows the log and keeps its caches coherent with every other node's. */
public interface Freshet {

    /**
     * Opens a cache. Its settings come from the configuration, by name. Open each cache once and share the result.
     *
     * @throws IllegalArgumentException if the name is empty, longer than 128 bytes or holds a control character
     * @throws IllegalStateException if the cache is already open on this node
     */
    <K, V> FreshetCache<K, V> cache(String name, KeyCodec<K> keys, Codec<V> values);

    /** Tells how far this node has provably followed the log. */
    Freshness freshness();
}
