/** The API that applications use. Start at {@link io.freshet.Freshet}. */
@NullMarked
package io.freshet;

import org.jspecify.annotations.NullMarked;
