package io.freshet.simulation;

/** The first thing that went wrong in a run. */
record Violation(long seed, Promise promise, String how) {
    enum Promise {
        BOUNDED_STALENESS,
        NO_LOST_INVALIDATION,
        NO_RESURRECTION,
        READ_YOUR_WRITES,
        ONLY_COMMITTED_DATA,
        NO_OUTAGE,
        STRONG_WRITES,
        RECOVERY,
        NO_FALSE_ALARM
    }
}
