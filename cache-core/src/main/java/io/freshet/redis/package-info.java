/** The shared level on Redis. */
@NullMarked
package io.freshet.redis;

import org.jspecify.annotations.NullMarked;
