package io.freshet.service.node.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.service.node.problem.Problem;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.http.HttpStatus;

/** Reads a URL as it was sent. Tomcat's and Spring's readings give meaning to dots, semicolons and commas in a key. */
final class Urls {

    private static final int MAX_QUERY_BYTES = 64 * 1024;
    private static final String KEY = "key=";

    private Urls() {}

    /** The path within the application, not yet decoded. */
    static String path(HttpServletRequest request) {
        return request.getRequestURI().substring(request.getContextPath().length());
    }

    static String decodeSegment(String segment) {
        return segment.indexOf('%') < 0 ? segment : decode(segment.replace("+", "%2B"));
    }

    /** The values of {@code key} in the query, where a plus sign is a space. */
    static List<String> keys(HttpServletRequest request) {
        String query = request.getQueryString() == null ? "" : request.getQueryString();
        if (query.length() > MAX_QUERY_BYTES) {
            throw new Problem(
                    HttpStatus.URI_TOO_LONG, "The query is longer than " + MAX_QUERY_BYTES + " bytes. Split the batch");
        }
        List<String> keys = new ArrayList<>();
        for (String parameter : query.split("&", -1)) {
            if (parameter.startsWith(KEY)) {
                keys.add(decode(parameter.substring(KEY.length())));
            } else if (!parameter.isEmpty()) {
                throw Problem.malformed("Unknown parameter " + Problem.quote(parameter) + ". Write ?key=1&key=2");
            }
        }
        return keys;
    }

    /** Strict, because replacing bad bytes would make one key of many. */
    private static String decode(String encoded) {
        try {
            byte[] bytes = URLDecoder.decode(encoded, ISO_8859_1).getBytes(ISO_8859_1);
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (IllegalArgumentException | CharacterCodingException e) {
            throw Problem.malformed(Problem.quote(encoded) + " is not percent-encoded UTF-8. A percent sign is %25");
        }
    }
}
