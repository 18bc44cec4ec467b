/** What the protocol needs of the database: the outbox, the counter row and the members. */
@NullMarked
package io.freshet.outbox;

import org.jspecify.annotations.NullMarked;
