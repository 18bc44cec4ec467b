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

    /** The same on one of Freshet's threads, by when the reader may have gone on to other things. */
    default CompletableFuture<Map<K, Fill<V>>> loadElsewhere(Set<K> keys, LoadFrame frame) throws Throwable {
        return load(keys, frame);
    }
}
