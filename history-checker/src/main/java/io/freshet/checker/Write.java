package io.freshet.checker;

import org.jspecify.annotations.Nullable;

/** One value that a row had, or may have had. {@link History} guards it. */
final class Write {
    enum Outcome {
        /** Under way, or its client never heard. It may commit at any time until a later write does. */
        UNKNOWN,
        COMMITTED,
        ROLLED_BACK,
        /** Unknown when a restore began, so the database can no longer tell. */
        UNKNOWABLE
    }

    static final long NOT_REPLACED = Long.MAX_VALUE;

    final long revision;

    /** A restore brings an old revision back, so a read of that revision does not show that it has happened. */
    final boolean isRestore;

    Outcome outcome = Outcome.UNKNOWN;
    long replacedBy = NOT_REPLACED;

    @Nullable
    Receipt receipt;

    @Nullable
    String firstShownBy;

    Write(long revision, boolean isRestore) {
        this.revision = revision;
        this.isRestore = isRestore;
    }
}
