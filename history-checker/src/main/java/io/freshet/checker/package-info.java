/**
 * Judges what clients saw. Times are nanoseconds on the clients' one monotonic clock. A write counts from when it was
 * known to have committed and a read from before it was sent, so a correct cluster is never accused.
 */
@NullMarked
package io.freshet.checker;

import org.jspecify.annotations.NullMarked;
