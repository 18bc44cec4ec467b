package io.freshet.clustertests;

import io.freshet.checker.History;
import io.freshet.testing.services.Answer;

/** A row whose only value is a revision, which each write raises. Its table and its cache have the same name. */
record Row(String cache, int id) {
    static final String PLAIN = "item";
    static final String GATED = "gated";

    /** The only table with Freshet's triggers. */
    static final String CAPTURED = "captured";

    static final long FIRST_REVISION = History.FIRST_REVISION;

    static long revisionIn(Answer answer) {
        return Long.parseLong(answer.orThrow().member("revision"));
    }

    static String json(long revision) {
        return "{\"revision\":" + revision + "}";
    }

    String key() {
        return Integer.toString(id);
    }
}
