package io.freshet.benchmarks.contenders;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** One replica's view of one cache. Thread-safe. */
public interface ProductCache<K> {
    Duration TTL = Duration.ofHours(1);

    /** With the contender's own protection against many loads of one key, if it has one. */
    Product get(K key, Function<K, Product> loader);

    /** The keys must be cached. */
    Map<K, Product> getAll(Set<K> keys);

    /** Fills the cache as quickly as the contender allows. */
    void preload(Map<K, Product> products);

    /** Call in a transaction. */
    void invalidate(K key);
}
