package io.freshet.node;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A value on its way into the cache with the write that announces it. {@link Puts} decides whether it gets there.
 *
 * <p>Its writer fills and commits it; any thread may read its copy.
 */
final class Put<V> {
    final String cache;
    final String key;

    /** From before the write began. */
    final Stamp stamp;

    // Guarded by the lock of Puts.
    final Set<Long> carriedBy = new HashSet<>(2);
    long writeId;
    boolean arrived;
    long committedAt = Long.MAX_VALUE;
    int countedBytes;

    private final Levels<?, V> levels;
    private final Guard guard;
    private volatile @Nullable Loaded<V> loaded;
    private @Nullable Fill<V> fill;
    private boolean settledByCommit;

    Put(Levels<?, V> levels, String key, Stamp stamp, Guard guard) {
        this.levels = levels;
        this.cache = levels.cache;
        this.key = key;
        this.stamp = stamp;
        this.guard = guard;
    }

    /**
     * Attaches the value.
     *
     * @param settledByCommit whether nothing but the commit can still change it, as JPA does when it flushes
     */
    void fill(Fill<V> given, boolean settledByCommit) {
        this.fill = given;
        this.settledByCommit = settledByCommit;
        loaded = capture(given);
    }

    private @Nullable Loaded<V> capture(Fill<V> given) {
        Loaded<V> captured = levels.values.capture(key, given, Tags.texts(given.tags()), stamp, stamp.started, true);
        return captured != null && captured.storable() && guard.admits(captured.copy().tags, stamp) ? captured : null;
    }

    /** After a commit: a value that has changed since it was attached may or may not be what was committed. */
    void recheck() {
        Loaded<V> captured = loaded;
        if (fill != null && captured != null && !levels.values.isUnchanged(fill.value(), captured)) {
            loaded = settledByCommit ? capture(fill) : null;
        }
    }

    int weight() {
        Loaded<V> captured = loaded;
        return captured == null ? 0 : captured.copy().weight;
    }

    /** Returns the copy if it has one and belongs to these levels, and not to another opening of the cache. */
    @SuppressWarnings({"unchecked", "ReferenceEquality"})
    <T> @Nullable Copy<T> copyIn(Levels<?, T> reader) {
        Loaded<V> captured = loaded;
        return captured != null && reader == (Object) levels ? (Copy<T>) captured.copy() : null;
    }

    /** Stores the value as current now. */
    void store() {
        Loaded<V> captured = loaded;
        Stamp now = guard.stamp();
        if (captured != null && captured.copy().tags.areLive()) {
            levels.store(key, captured.restamped(now));
        }
    }
}
