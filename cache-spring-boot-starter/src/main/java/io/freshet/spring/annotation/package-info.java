/** Tags and bulk loading, beside Spring's own cache annotations. */
@NullMarked
package io.freshet.spring.annotation;

import org.jspecify.annotations.NullMarked;
