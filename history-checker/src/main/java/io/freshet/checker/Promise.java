package io.freshet.checker;

/** What a client can hold the cache to. */
public enum Promise {
    BOUNDED_STALENESS,
    NO_LOST_INVALIDATION,
    NO_RESURRECTION,
    READ_YOUR_WRITES,
    STRONG_WRITES,
    ONLY_COMMITTED_DATA,
    AVAILABILITY,
    BOUNDED_RECOVERY
}
