package io.freshet.service.node.http;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Reads request headers. */
final class Headers {

    private Headers() {}

    /** All the lines of a header as one list, so that none is passed over. Null if there is none. */
    static @Nullable String joined(HttpServletRequest request, String name) {
        return request.getHeader(name) == null ? null : String.join(",", Collections.list(request.getHeaders(name)));
    }
}
