package io.freshet.node;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A running loader, as the reads that it makes see it. Thread-safe, since those may run on other threads. */
public final class LoadFrame {
    private static final int MAX_DEPTH = 200;

    /** A service and its repository may both cache under one key. More repeats than this are a cycle. */
    private static final int MAX_REPEATS = 3;

    final @Nullable LoadFrame outer;
    final long floor;
    final long locksUntil;
    /** Set in an audit's load and in all within it, which use no copy and make none. */
    final @Nullable AuditTrail audit;

    volatile boolean restsOnPut;

    private final String cache;
    private final Set<String> keys;
    private final Set<String> tags = new HashSet<>();
    private long loadedAsOf;

    LoadFrame(Caller caller, String cache, Set<String> keys, long started, @Nullable AuditTrail audit) {
        this.audit = audit;
        this.outer = caller.outerLoad();
        this.floor = caller.floor();
        this.locksUntil = caller.locksUntil();
        this.cache = cache;
        this.keys = keys;
        this.loadedAsOf = started;
    }

    /** A value built from other copies is no fresher than the oldest of them, and goes with their tags. */
    synchronized void inherit(long currentAsOf, Collection<String> theirTags) {
        loadedAsOf = Math.min(loadedAsOf, currentAsOf);
        if (tags.size() <= Tags.MAX_PER_COPY) {
            tags.addAll(theirTags);
        }
    }

    synchronized long loadedAsOf() {
        return loadedAsOf;
    }

    /** Returns the texts of a value's own tags and of the inherited ones. */
    synchronized Set<String> tagsWith(Collection<String> own) {
        Set<String> all = Tags.texts(own);
        all.addAll(tags);
        return all;
    }

    /** Returns whether this load or one around it is loading the key. Throws if it may not cause one more load. */
    boolean isLoading(String innerCache, String key) {
        int depth = 0;
        int repeats = 0;
        for (LoadFrame frame = this; frame != null; frame = frame.outer) {
            if (frame.cache.equals(innerCache) && frame.keys.contains(key) && ++repeats > MAX_REPEATS) {
                throw new IllegalStateException("A loader of the cache " + innerCache + " needs the key that it loads");
            }
            if (++depth == MAX_DEPTH) {
                throw new IllegalStateException("Loads are nested more than " + MAX_DEPTH + " deep");
            }
        }
        return repeats > 0;
    }
}
