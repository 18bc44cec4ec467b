/** The publisher as a service of its own. */
@NullMarked
package io.freshet.service.publisher;

import org.jspecify.annotations.NullMarked;
