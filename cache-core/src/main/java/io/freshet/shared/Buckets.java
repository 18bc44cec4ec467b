package io.freshet.shared;

import java.util.OptionalLong;

/**
 * The sweeper's side of Redis, for one thread. Every call ends in bounded time and may repeat. It throws only if no
 * bucket answers; one that was skipped shows as behind later.
 */
public interface Buckets {

    /**
     * Atomically for each bucket: deletes entries older than their invalidation and moves the mark's {@code through},
     * provided that the sweep starts at or before it. A bucket without a mark starts again at the sweep's end.
     *
     * @param restartBehind whether a bucket whose mark is before the sweep's start also starts again
     * @return the least {@code through} of the buckets that were left behind, if any
     */
    OptionalLong sweep(Sweep sweep, boolean restartBehind);

    /** Deletes the marks of a log that has ended. Its entries expire by themselves. */
    void forget(long logId);
}
