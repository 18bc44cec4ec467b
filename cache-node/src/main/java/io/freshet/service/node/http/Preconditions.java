package io.freshet.service.node.http;

import io.freshet.service.node.cache.RowWriter;
import io.freshet.service.node.problem.Problem;
import io.freshet.service.node.table.Document;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** A request's {@code If-Match} and {@code If-None-Match}, judged as in section 13 of RFC 9110. Null if not sent. */
record Preconditions(
        @Nullable List<String> ifMatch, @Nullable List<String> ifNoneMatch) implements RowWriter.Precondition {

    private static final String ANY = "*";
    private static final Pattern NEXT_TAG = Pattern.compile("\\G[ \\t,]*+((?:W/)?\"[^\"]*+\")[ \\t]*+(?:,[ \\t,]*+|$)");

    static Preconditions of(HttpServletRequest request) {
        return new Preconditions(tags(request, HttpHeaders.IF_MATCH), tags(request, HttpHeaders.IF_NONE_MATCH));
    }

    /** Refuses what it cannot read: to pass over a condition would turn a careful write into a blind one. */
    private static @Nullable List<String> tags(HttpServletRequest request, String header) {
        String list = Headers.joined(request, header);
        if (list == null) {
            return null;
        }
        if (list.equals(ANY)) {
            return List.of(ANY);
        }
        List<String> tags = new ArrayList<>();
        int end = 0;
        for (Matcher tag = NEXT_TAG.matcher(list); tag.find(); end = tag.end()) {
            tags.add(tag.group(1));
        }
        if (tags.isEmpty() || end < list.length()) {
            throw Problem.malformed(header + " must be * or a list of ETags, each in its double quotes");
        }
        return tags;
    }

    @Override
    public void require(@Nullable Document current) {
        if (clientHas(current)) {
            throw new Problem(HttpStatus.PRECONDITION_FAILED, "The row exists, and matches If-None-Match");
        }
    }

    /** Throws unless {@code If-Match} holds, and then tells whether {@code If-None-Match} names the document. */
    boolean clientHas(@Nullable Document current) {
        if (ifMatch != null && (current == null || !names(ifMatch, current))) {
            throw new Problem(
                    HttpStatus.PRECONDITION_FAILED,
                    current == null
                            ? "If-Match was sent, but there is no row"
                            : "If-Match does not name the current ETag");
        }
        return ifNoneMatch != null
                && current != null
                && (names(ifNoneMatch, current) || ifNoneMatch.contains("W/" + current.etag()));
    }

    private static boolean names(List<String> tags, Document document) {
        return tags.contains(ANY) || tags.contains(document.etag());
    }
}
