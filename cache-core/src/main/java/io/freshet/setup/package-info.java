/** Puts nodes and publishers together on PostgreSQL, Kafka and Redis. */
@NullMarked
package io.freshet.setup;

import org.jspecify.annotations.NullMarked;
