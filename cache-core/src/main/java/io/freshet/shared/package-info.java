/** What the protocol needs of Redis: entries, marks and sweeps. */
@NullMarked
package io.freshet.shared;

import org.jspecify.annotations.NullMarked;
