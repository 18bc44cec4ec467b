package io.freshet.node;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A running loader, as the reads that it makes see it. It belongs to the loader's thread. */
final class LoadFrame {

    private static final int MAX_DEPTH = 200;

    final @Nullable LoadFrame outer;
    final long floor;
    private final String cache;
    private final Set<String> keys;
    private long loadedAsOf;

    LoadFrame(Caller caller, String cache, Set<String> keys, long started) {
        this.outer = caller.outerLoad();
        this.floor = caller.floor();
        this.cache = cache;
        this.keys = keys;
        this.loadedAsOf = started;
    }

    /** A value built from other copies is no fresher than the oldest of them. */
    void inherit(long currentAsOf) {
        loadedAsOf = Math.min(loadedAsOf, currentAsOf);
    }

    long loadedAsOf() {
        return loadedAsOf;
    }

    /** Throws if this loader may not cause a load of the key. */
    void requireLoadable(String innerCache, String key) {
        int depth = 0;
        for (LoadFrame frame = this; frame != null; frame = frame.outer) {
            if (frame.cache.equals(innerCache) && frame.keys.contains(key)) {
                throw new IllegalStateException("A loader of the cache " + innerCache + " needs the key that it loads");
            }
            if (++depth == MAX_DEPTH) {
                throw new IllegalStateException("Loads are nested more than " + MAX_DEPTH + " deep");
            }
        }
    }
}
