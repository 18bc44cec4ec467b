/** Follows the log and serves reads under the {@code asOf} and freshness rules. */
@NullMarked
package io.freshet.node;

import org.jspecify.annotations.NullMarked;
