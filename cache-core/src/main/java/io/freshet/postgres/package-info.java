/** The outbox and the counter row on PostgreSQL. */
@NullMarked
package io.freshet.postgres;

import org.jspecify.annotations.NullMarked;
