package io.freshet.node;

import io.freshet.runtime.Clock;
import java.time.Duration;
import java.util.OptionalLong;

/** Spaces out the starts of a node's loads, and lets a tenth of a second's worth go at once. Thread-safe. */
final class LoadRate {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    private final long interval;
    private final long burst;
    private long nextStart = Clock.NEVER;

    LoadRate(int perSecond) {
        interval = SECOND / perSecond;
        burst = Math.max(0, SECOND / 10 - interval);
    }

    /** Books a start and returns its time, unless that would be after the deadline. */
    synchronized OptionalLong book(long now, long deadline) {
        long start = Math.max(nextStart, now - burst);
        if (start > Math.max(now, deadline)) {
            return OptionalLong.empty();
        }
        nextStart = start + interval;
        return OptionalLong.of(start);
    }

    /** Books a start only if all that may go at once are unused. */
    synchronized boolean bookIfUnused(long now) {
        return nextStart <= now - burst && book(now, now).isPresent();
    }
}
