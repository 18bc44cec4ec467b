package io.freshet.node;

import io.freshet.shared.Entry;

/**
 * An entry from Redis, and how far Redis vouches for it.
 *
 * @param sweptAsOf its key was not invalidated between its own {@code asOf} and this
 * @param tagsAsOf the same for all its tags
 */
record Sighting(Entry entry, long sweptAsOf, long tagsAsOf) {}
