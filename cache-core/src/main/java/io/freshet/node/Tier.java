package io.freshet.node;

/** Whatever a node must evict from when keys of a cache are invalidated. Thread-safe. */
interface Tier {
    void evict(String key);

    void drop();
}
