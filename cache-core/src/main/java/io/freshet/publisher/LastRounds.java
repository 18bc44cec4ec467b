package io.freshet.publisher;

import io.freshet.Version;
import io.freshet.log.Log;
import io.freshet.outbox.Claims;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Timing;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Leaves the last published rounds in the database when the log stands still.
 *
 * <p>A broker may die after acknowledging a round and before every node has fetched it. Its rows have left the outbox,
 * so without this those nodes could not ride out the outage.
 *
 * <p>The rounds' thread adds, and may then be stuck in a send. So a loop of its own calls {@link #step}.
 */
final class LastRounds {
    /** But always the last record. */
    private static final int MAX_BYTES = 256 * 1024;

    private final Claims claims;
    private final Clock clock;
    private final Duration patience;
    private final Outage outage = new Outage(LoggerFactory.getLogger(LastRounds.class), "Leaving the last rounds");
    private final Deque<byte[]> records = new ArrayDeque<>();
    private int bytes;
    private @Nullable Version unleft;
    private long addedAt;

    LastRounds(Claims claims, Clock clock, Timing timing) {
        this.claims = claims;
        this.clock = clock;
        this.patience = timing.takeoverDelay().dividedBy(2);
    }

    /** Call once the round is recorded as published. */
    synchronized void add(Draft acknowledged) {
        records.addLast(acknowledged.record());
        bytes += acknowledged.record().length;
        while (records.size() > Log.REPLAY || (bytes > MAX_BYTES && records.size() > 1)) {
            bytes -= records.removeFirst().length;
        }
        unleft = new Version(acknowledged.round().logId(), acknowledged.round().version());
        addedAt = clock.nanos();
    }

    Duration step() {
        Version last;
        List<byte[]> leaving;
        synchronized (this) {
            last = unleft;
            if (last == null || clock.nanos() - addedAt < patience.toNanos()) {
                return patience.dividedBy(2);
            }
            leaving = List.copyOf(records);
        }
        try {
            claims.leaveLastRounds(last, leaving);
            synchronized (this) {
                unleft = last.equals(unleft) ? null : unleft;
            }
            outage.succeeded();
        } catch (RuntimeException e) {
            outage.failed(e);
        }
        return patience;
    }
}
