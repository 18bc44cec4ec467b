package io.freshet.service.node.problem;

import org.springframework.http.HttpStatus;

/** A request that cannot be answered. The message is for the client, and names the cause. */
public final class Problem extends RuntimeException {

    private static final int MAX_QUOTED = 100;

    private final HttpStatus status;

    public Problem(HttpStatus status, String detail) {
        // No stack trace: a missing row is one of these, and as common as a hit.
        super(detail, null, false, false);
        this.status = status;
    }

    /** The request is not well formed, or is over a limit. */
    public static Problem malformed(String detail) {
        return new Problem(HttpStatus.BAD_REQUEST, detail);
    }

    /** The body is well formed, but does not fit the table. */
    public static Problem unfit(String detail) {
        return new Problem(HttpStatus.UNPROCESSABLE_CONTENT, detail);
    }

    public static Problem notFound(String detail) {
        return new Problem(HttpStatus.NOT_FOUND, detail);
    }

    /** Marks off a client's text within a message, shortened if it is long. */
    public static String quote(String text) {
        return "'" + shorten(text) + "'";
    }

    public static String shorten(String text) {
        return shorten(text, MAX_QUOTED);
    }

    /** Cuts the text off after so many characters. */
    public static String shorten(String text, int characters) {
        return text.codePointCount(0, text.length()) <= characters
                ? text
                : text.substring(0, text.offsetByCodePoints(0, characters)) + "...";
    }

    public HttpStatus status() {
        return status;
    }

    public String detail() {
        return String.valueOf(getMessage());
    }
}
