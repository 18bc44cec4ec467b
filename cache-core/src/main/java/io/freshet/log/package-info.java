/** Rounds, their record format, and the log that carries them. */
@NullMarked
package io.freshet.log;

import org.jspecify.annotations.NullMarked;
