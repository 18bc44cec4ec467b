package io.freshet.node;

import static java.util.Objects.requireNonNullElse;

import io.freshet.log.OutboxRow;
import io.freshet.log.Round;
import io.freshet.log.RoundFormat;
import io.freshet.outbox.Backlog;
import io.freshet.outbox.Outbox;
import io.freshet.outbox.Outbox.LogEnd;
import io.freshet.outbox.ProvisionalClears;
import io.freshet.outbox.ProvisionalClears.Seen;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Timing;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a node fresh while the log stands still, by reading the unpublished rows from the outbox itself.
 *
 * <p>A write that committed before a look is either in a published round or among the rows. So a node that has applied
 * the one and foreseen the other is fresh as of that look. The counter is read after the rows, and so covers any that
 * were published meanwhile.
 *
 * <p>One thread calls {@link #step}; any may call {@link #isRiding}.
 */
final class Rider {
    private static final Logger LOG = LoggerFactory.getLogger(Rider.class);

    /** For one look, which reads only the rows that are new. More clear every cache. */
    static final int MAX_BYTES = 4 * 1024 * 1024;

    /** Readers with versions may ask for looks all the time. */
    private static final long LEAST_REST = Duration.ofMillis(10).toNanos();

    private static final long REST_AFTER_REFUSAL = Duration.ofSeconds(5).toNanos();

    private final Outbox outbox;
    private final Progress progress;
    private final Clock clock;
    private final Timing timing;
    private final Outage outage = new Outage(LOG, "Reading the outbox in place of the log");
    private @Nullable Ride ride;
    private volatile boolean riding;

    Rider(Outbox outbox, Progress progress, Clock clock, Timing timing) {
        this.outbox = outbox;
        this.progress = progress;
        this.clock = clock;
        this.timing = timing;
    }

    /** Whether the node owes its freshness to the outbox. */
    boolean isRiding() {
        return riding;
    }

    Duration step() {
        LogView view = progress.view();
        if (progress.unansweredSince() > clock.nanos() - timing.rideDelay().toNanos()) {
            ride = null;
            riding = false;
            return timing.probeInterval();
        }
        if (ride == null || ride.view != view) {
            ride = new Ride(view);
        }
        long early = ride.lastLook + LEAST_REST - clock.nanos();
        if (early > 0) {
            return Duration.ofNanos(early);
        }
        boolean covered = false;
        try {
            covered = ride.look();
            outage.succeeded();
        } catch (RuntimeException e) {
            outage.failed(e);
        }
        if (covered && !riding) {
            LOG.warn("The log stands still at version {}: this node reads the outbox instead", view.applied());
        }
        riding = covered;
        return timing.probeInterval();
    }

    /** What one standstill's looks have seen. */
    private final class Ride {
        final LogView view;
        private Backlog backlog;

        /** Their versions are times: each is just after the look before the one that saw it. */
        private ProvisionalClears provisional = ProvisionalClears.NONE;

        private long lastLook = Clock.NEVER;
        private long refusedAt = Clock.NEVER;
        private long inheritedFrom;

        Ride(LogView view) {
            this.view = view;
            this.backlog = outbox.backlog(view.logId);
        }

        /** Returns whether the node now knows of every write. If it throws, the next look reads the same rows. */
        boolean look() {
            long now = clock.nanos();
            if (now - refusedAt < REST_AFTER_REFUSAL) {
                return false;
            }
            Backlog.Look look = backlog.look(MAX_BYTES);
            long applied = view.applied();
            LogEnd end = outbox.readLogEnd(applied);
            if (end == null
                    || end.counter().logId() != view.logId
                    || end.counter().claimed() < applied) {
                return false;
            }
            if (look == null) {
                refusedAt = now;
                return false;
            }
            end.lastRounds().forEach(this::apply);
            long published = end.counter().published();
            boolean covered = view.applied() >= Math.max(published, 1);

            List<OutboxRow> rows = requireNonNullElse(look.rows(), List.of());
            provisional = provisional.after(rows, new Seen(lastLook + 1, now));
            Set<String> cleared = new HashSet<>(provisional.cachesWaitingBefore(
                    now - timing.provisionalWait().toNanos()));
            if (covered && inheritedFrom != published) {
                // Like a publisher that takes over, it knows only their caches.
                inheritedFrom = published;
                cleared.addAll(end.provisional());
            }
            provisional = provisional.without(cleared);
            progress.foresee(end.counter().covering(), ProvisionalClears.settled(rows, cleared), look.rows() == null);
            backlog = look.rest();
            lastLook = now;
            if (covered) {
                progress.foreseenAsOf(view, provisional.complete(now));
            }
            return covered;
        }

        /** A node that has copies to lose takes no gap, since the log may yet bring what it lacks. */
        private void apply(byte[] record) {
            Round round = RoundFormat.decode(record, view.logId);
            if (round != null && (view.applied() == 0 || !view.isGap(round))) {
                progress.apply(round);
            }
        }
    }
}
