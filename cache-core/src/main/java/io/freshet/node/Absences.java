package io.freshet.node;

import java.util.function.Function;

/**
 * Lets a read be answered by a filter.
 *
 * @param fill gives what the loader would, for a key that does not exist
 */
public record Absences<K, V>(KeyFilter filter, Function<K, Fill<V>> fill) {}
