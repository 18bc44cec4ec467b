/** What the protocol needs of the database: the outbox and the counter row. */
@NullMarked
package io.freshet.outbox;

import org.jspecify.annotations.NullMarked;
