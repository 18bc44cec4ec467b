package io.freshet.node;

/** How the audit of one copy ended. Each is a tag of {@code freshet.audits}. */
enum AuditOutcome {
    SAME,
    /** It differed, and then left L1: usually because the write's invalidation came. */
    OVERTAKEN,
    /** The second reload did not agree with the first. */
    UNSTEADY,
    /** It differs, but rests on a put, whose value need not be what the loader makes of the same data. */
    PUT,
    /** A finding. */
    OUTDATED,
    /** The loader threw. */
    FAILED,
    /** There was no room for it, or its reload says nothing about the copy. */
    SKIPPED
}
