package io.freshet.outbox;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * One write's invalidations in one cache.
 *
 * @param writeId random, and 0 if the writer does not wait for it
 * @param keys at least one key in its text form, or null for a clear
 */
public record OutboxRow(
        long writeId, String cache, @Nullable Collection<String> keys) {}
