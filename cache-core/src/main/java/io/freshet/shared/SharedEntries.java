package io.freshet.shared;

import static java.util.Objects.requireNonNull;

import io.freshet.runtime.Pace;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A node's side of Redis. Thread-safe. It never throws: while Redis fails, reads find nothing and writes are lost.
 *
 * <p>A key's lock belongs to a node and expires. It only saves loads: no promise depends on it.
 */
public interface SharedEntries {
    /**
     * Reads each entry atomically with its bucket's mark, all in one round of round trips. Keys whose server did not
     * answer are left out.
     */
    CompletableFuture<Map<String, Found>> read(Shelf shelf, List<String> keys, @Nullable LockRequest locks, Pace pace);

    /**
     * Stores the entry unless its {@code asOf} is below its bucket's {@code through}, and either way frees this node's
     * lock on it. Does not wait.
     */
    void fill(Shelf shelf, String key, Entry entry);

    /** Like a fill, except that an entry with at least the given {@code asOf} stays, and only takes the longer life. */
    void keep(Shelf shelf, String key, Entry entry, long leastAsOf);

    /**
     * Frees this node's lock. Does not wait.
     *
     * @param uselessMillis for this long, nobody takes or waits for it
     */
    void unlock(Shelf shelf, String key, long uselessMillis);

    /**
     * Lengthens an unexpired entry's life, as far as its own maximum allows. Yields the life that it then has, or zero.
     * The future may end on an event loop.
     */
    CompletableFuture<Long> extend(Shelf shelf, String key, long ttlMillis);

    /** A key's entry and its bucket's mark, where they exist. */
    record Found(@Nullable Entry entry, @Nullable Mark mark, LockState lock) {
        /** The entry's {@code asOf}, raised by the mark where the sweeper would have deleted an outdated entry. */
        public long sweptAsOf() {
            long asOf = requireNonNull(entry).asOf();
            return mark != null && asOf >= mark.since() ? Math.max(asOf, mark.through()) : asOf;
        }
    }
}
