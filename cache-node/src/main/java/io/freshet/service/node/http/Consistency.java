package io.freshet.service.node.http;

import io.freshet.Write;
import io.freshet.service.node.problem.Problem;
import jakarta.servlet.http.HttpServletRequest;

/** What a write's {@code Freshet-Consistency} header asks for. Read it before writing, since it may be refused. */
enum Consistency {
    AS_CONFIGURED,
    STRONG;

    private static final String HEADER = "Freshet-Consistency";

    static Consistency of(HttpServletRequest request) {
        String value = Headers.joined(request, HEADER);
        if (value == null) {
            return AS_CONFIGURED;
        }
        if (!value.equalsIgnoreCase("strong")) {
            throw Problem.malformed(HEADER + " must be strong, or left out");
        }
        return STRONG;
    }

    void await(Write committed) {
        if (this == STRONG) {
            committed.awaitEverywhere();
        }
    }
}
