package io.freshet.node;

/** Whether the auditor has picked a copy, so that its next reader lends a loader. */
enum Pick {
    NONE,
    /** One of many, of which most get no turn. */
    ORDINARY,
    /** Lately invalidated, or a suspect. It gets a turn although ordinary picks have used them up. */
    FAVOURED
}
