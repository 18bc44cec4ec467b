/** Spring's cache abstraction on a Freshet node. */
@NullMarked
package io.freshet.spring.cache;

import org.jspecify.annotations.NullMarked;
