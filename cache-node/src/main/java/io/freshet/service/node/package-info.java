/** The service that serves database tables from the cache over HTTP. */
@NullMarked
package io.freshet.service.node;

import org.jspecify.annotations.NullMarked;
