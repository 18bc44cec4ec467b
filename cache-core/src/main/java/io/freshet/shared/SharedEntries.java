package io.freshet.shared;

import io.freshet.runtime.Pace;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A node's side of Redis. Thread-safe. It never throws: while Redis fails, reads find nothing and fills are lost. */
public interface SharedEntries {

    /** Returns the entries that exist, by key, each read atomically with its bucket's mark. */
    CompletableFuture<Map<String, Found>> read(long logId, String cache, List<String> keys, Pace pace);

    /** Stores the entry unless its {@code asOf} is below its bucket's {@code through}. Does not wait. */
    void fill(long logId, String cache, String key, Entry entry);

    /** An entry, and its bucket's mark if it has one. */
    record Found(Entry entry, @Nullable Mark mark) {

        /** The entry's {@code asOf}, raised by the mark where the sweeper would have deleted an outdated entry. */
        public long sweptAsOf() {
            return mark != null && entry.asOf() >= mark.since() ? Math.max(entry.asOf(), mark.through()) : entry.asOf();
        }
    }
}
