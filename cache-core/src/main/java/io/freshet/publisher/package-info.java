/** Moves invalidations from the outbox to the log, and from the log to Redis. */
@NullMarked
package io.freshet.publisher;

import org.jspecify.annotations.NullMarked;
