/** Time and threads, kept behind interfaces so that a simulation can drive the protocol. */
@NullMarked
package io.freshet.runtime;

import org.jspecify.annotations.NullMarked;
