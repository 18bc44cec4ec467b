/** The HTTP API: routes, API keys, preconditions and errors. */
@NullMarked
package io.freshet.service.node.http;

import org.jspecify.annotations.NullMarked;
