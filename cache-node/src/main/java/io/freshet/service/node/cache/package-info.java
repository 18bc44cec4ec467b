/** Reads through the cache, and writes with their invalidations. */
@NullMarked
package io.freshet.service.node.cache;

import org.jspecify.annotations.NullMarked;
