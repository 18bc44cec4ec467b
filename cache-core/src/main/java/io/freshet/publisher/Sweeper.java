package io.freshet.publisher;

import io.freshet.Version;
import io.freshet.log.Log;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Outage;
import io.freshet.shared.Buckets;
import io.freshet.shared.Sweep;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes invalidated entries from Redis and moves the marks, while this process publishes.
 *
 * <p>One thread calls {@link #step}. No promise depends on it: each bucket refuses a sweep that would skip versions,
 * so sweepers may overlap, repeat themselves or stop. Without one, nodes that start later find Redis cold.
 */
final class Sweeper implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);

    /** A mark refuses older fills, so it stays this far behind the nodes. */
    private static final Duration TRAIL = Duration.ofSeconds(1);

    private static final Duration PAUSE = Duration.ofMillis(250);
    private static final long NOT_REWOUND = -1;

    private final Supplier<@Nullable Version> published;
    private final Log log;
    private final Buckets buckets;
    private final Clock clock;
    private final PublisherMeters meters;
    private final Outage outage = new Outage(LOG, "Sweeping Redis");

    private long logId;
    private @Nullable Trail trail;
    private @Nullable Sweep unfinished;
    private long recordsBack = Log.REPLAY;
    private long rewoundTo = NOT_REWOUND;
    private long target;
    private long nextTarget;
    private long nextTargetDue;

    Sweeper(Supplier<@Nullable Version> published, Log log, Buckets buckets, Clock clock, PublisherMeters meters) {
        this.published = published;
        this.log = log;
        this.buckets = buckets;
        this.clock = clock;
        this.meters = meters;
    }

    Duration step() {
        Version head = published.get();
        if (head == null) {
            close();
            return PAUSE;
        }
        try {
            if (head.logId() != logId) {
                changeLog(head.logId());
            }
            if (clock.nanos() >= nextTargetDue) {
                target = nextTarget;
                nextTarget = head.number();
                nextTargetDue = clock.nanos() + TRAIL.toNanos();
            }
            Sweep sweep = unfinished != null ? unfinished : read();
            if (sweep == null) {
                return PAUSE;
            }
            unfinished = sweep;
            apply(sweep, head);
            unfinished = null;
            outage.succeeded();
            return Duration.ZERO;
        } catch (RuntimeException e) {
            outage.failed(e);
            return PAUSE;
        }
    }

    private void changeLog(long newLogId) {
        close();
        if (logId != 0) {
            buckets.forget(logId);
        }
        logId = newLogId;
        target = 0;
        nextTarget = 0;
    }

    private @Nullable Sweep read() {
        if (trail == null) {
            trail = new Trail(log.read(recordsBack), logId);
        }
        try {
            return trail.next(target);
        } catch (RuntimeException e) {
            // The rounds that it had gathered are gone with the exception.
            close();
            throw e;
        }
    }

    private void apply(Sweep sweep, Version head) {
        OptionalLong behind = buckets.sweep(sweep, false);
        if (behind.isPresent() && behind.getAsLong() != rewoundTo) {
            close();
            rewoundTo = behind.getAsLong();
            // A version is at most one record. The margin is for repeats, and for rounds sent meanwhile.
            recordsBack = 2 * (head.number() - rewoundTo) + Log.REPLAY;
            return;
        }
        if (behind.isPresent()) {
            LOG.warn("The log no longer reaches back to version {}: older Redis entries lose their marks", rewoundTo);
            buckets.sweep(sweep, true);
        }
        if (sweep.from() > rewoundTo) {
            rewoundTo = NOT_REWOUND;
        }
        meters.swept(sweep);
    }

    @Override
    public void close() {
        Trail open = trail;
        trail = null;
        unfinished = null;
        recordsBack = Log.REPLAY;
        rewoundTo = NOT_REWOUND;
        if (open != null) {
            open.close();
        }
    }
}
