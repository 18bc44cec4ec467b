package io.freshet;

import org.jspecify.annotations.Nullable;

/**
 * The answer to a read.
 *
 * @param value null if the key does not exist
 * @param source the level that answered
 * @param stale whether a copy stood in for a load that failed, under {@code stale-if-error}. The bound may not hold.
 */
public record Read<V>(@Nullable V value, Source source, boolean stale) {
    public Read(@Nullable V value, Source source) {
        this(value, source, false);
    }
}
