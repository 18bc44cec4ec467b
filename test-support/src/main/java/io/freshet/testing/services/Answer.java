package io.freshet.testing.services;

import java.net.http.HttpHeaders;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a service answered. Asking for a part that is not there throws, and quotes the answer. */
public record Answer(int status, HttpHeaders headers, String body) {
    public boolean succeeded() {
        return status / 100 == 2;
    }

    public Answer orThrow() {
        if (!succeeded()) {
            throw lacks("success");
        }
        return this;
    }

    public String source() {
        return header("Freshet-Source");
    }

    public String version() {
        return header("Freshet-Version");
    }

    /** The first JSON member of this name, at any depth. It must be a number, or a string without escapes. */
    public String member(String name) {
        Matcher member = Pattern.compile('"' + Pattern.quote(name) + "\":\\s*(?:\"([^\"]*)\"|([-.\\d]+))")
                .matcher(body);
        if (!member.find()) {
            throw lacks("the member " + name);
        }
        return member.group(member.group(1) == null ? 2 : 1);
    }

    private String header(String name) {
        return headers.firstValue(name).orElseThrow(() -> lacks("the header " + name));
    }

    private IllegalStateException lacks(String expected) {
        return new IllegalStateException("Expected " + expected + ", but the answer was " + this);
    }

    @Override
    public String toString() {
        return status + " " + body;
    }
}
