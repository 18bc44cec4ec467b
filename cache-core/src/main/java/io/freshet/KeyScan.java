package io.freshet;

import java.util.function.Consumer;

/** Lists the keys that exist, for a Bloom filter. */
@FunctionalInterface
public interface KeyScan<K> {
    /**
     * Hands over at least every key that was committed before this call, as the primary database has them. It runs on a
     * thread of Freshet's. If it throws, the filter stays out of use and it is called again later.
     */
    void forEach(Consumer<? super K> key) throws Exception;
}
