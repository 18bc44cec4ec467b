/** Real servers and separate JVMs that a test can stop, kill, freeze and cut off. Start at {@link Servers}. */
@NullMarked
package io.freshet.testing;

import org.jspecify.annotations.NullMarked;
