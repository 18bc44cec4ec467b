package io.freshet.node;

/** How old a copy one step of a read accepts. None of them accepts one that is known to be invalidated. */
enum Tolerance {
    /** For a refresh: only a copy that needs none. */
    REFRESHED,
    UNEXPIRED,
    /** For a reader who can start a refresh: also within {@code serve-expired}. */
    EXPIRED,
    /** For a reader whose load has failed: within {@code stale-if-error} of its expiry and of the bound. */
    STALE
}
