package io.freshet.log;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * One write's invalidations in one cache, in the outbox and on the log.
 *
 * @param writeId random, and 0 if the writer does not wait for it
 * @param keys at least one key in its text form, or null for a clear
 * @param provisional for a clear: the write does not know its keys yet, and a later row with its id will name them
 */
public record OutboxRow(
        long writeId, String cache, @Nullable Collection<String> keys, boolean provisional) {
    public OutboxRow(long writeId, String cache, @Nullable Collection<String> keys) {
        this(writeId, cache, keys, false);
    }
}
