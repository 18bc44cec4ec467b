package io.freshet.service.node.http;

import io.freshet.service.node.problem.Problem;
import io.freshet.service.node.table.Json;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import tools.jackson.databind.JsonNode;

/** Reads a request's body as JSON. The content type is ignored, since {@code curl -d} calls everything a form. */
final class Bodies {

    private static final int MAX_BYTES = 1024 * 1024;

    private Bodies() {}

    static JsonNode read(HttpServletRequest request) throws IOException {
        String encoding = request.getHeader(HttpHeaders.CONTENT_ENCODING);
        if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            throw new Problem(HttpStatus.UNSUPPORTED_MEDIA_TYPE, "Send the body without a Content-Encoding");
        }
        requireWithinLimit(request.getContentLengthLong());
        byte[] body = request.getInputStream().readNBytes(MAX_BYTES + 1);
        requireWithinLimit(body.length);
        return Json.parse(body);
    }

    private static void requireWithinLimit(long length) {
        if (length > MAX_BYTES) {
            throw new Problem(HttpStatus.CONTENT_TOO_LARGE, "The body is longer than " + MAX_BYTES + " bytes");
        }
    }
}
