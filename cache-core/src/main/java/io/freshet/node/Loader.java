package io.freshet.node;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Reads keys from the database. */
public interface Loader<K, V> {
    /**
     * Returns a fill for each key.
     *
     * @param frame to be named by reads that the loader makes on other threads
     */
    CompletableFuture<Map<K, Fill<V>>> load(Set<K> keys, LoadFrame frame) throws Throwable;
}
