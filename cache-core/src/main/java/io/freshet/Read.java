package io.freshet;

import org.jspecify.annotations.Nullable;

/**
 * The answer to a read.
 *
 * @param value null if the key does not exist
 * @param source the level that answered
 */
public record Read<V>(@Nullable V value, Source source) {}
