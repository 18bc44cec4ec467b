package io.freshet.node;

import io.freshet.Version;
import io.freshet.outbox.CounterRow.Counter;
import io.freshet.outbox.Members;
import io.freshet.outbox.Outbox;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Futures;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Pace;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the counter, for freshness and for the versions of writes, and keeps the node a member.
 *
 * <p>Thread-safe. One probe runs at a time, on its caller's thread, and serves every caller who
 * asked before it was sent. So a node needs one connection for this, however many writers it has.
 */
final class Prober {

    private static final Logger LOG = LoggerFactory.getLogger(Prober.class);
    private static final Duration TURN_WAIT = Duration.ofSeconds(1);

    private final Outbox outbox;
    private final Membership membership;
    private final Progress progress;
    private final Clock clock;
    private final Outage outage = new Outage(LOG, "Probing the database");
    private final Pace blocking;
    private final Places turn = new Places(1);

    private long lastSentAt = Clock.NEVER;
    private @Nullable Counter lastReading;

    Prober(Outbox outbox, Membership membership, Progress progress, Clock clock, Pace blocking) {
        this.blocking = blocking;
        this.outbox = outbox;
        this.membership = membership;
        this.progress = progress;
        this.clock = clock;
    }

    /** Returns a version that covers every write committed before this call. */
    Version probe() {
        Counter counter = readAfter(clock.nanos());
        return counter == null ? new Version(progress.view().logId, Version.UNREACHABLE) : counter.covering();
    }

    private @Nullable Counter readAfter(long asked) {
        if (Thread.currentThread().isInterrupted() || !Futures.join(turn.take(blocking, TURN_WAIT.toNanos()))) {
            return null;
        }
        try {
            if (lastSentAt <= asked) {
                if (send()) {
                    // Only a probe from after the join proves a freshness that readers can use.
                    send();
                }
                outage.succeeded();
            }
            return lastReading;
        } catch (RuntimeException e) {
            outage.failed(e);
            return null;
        } finally {
            turn.give();
        }
    }

    /** Returns whether the node had to join. */
    private boolean send() {
        lastSentAt = clock.nanos();
        lastReading = null;
        LogView view = progress.view();
        long applied = view.applied();
        Members.Reading reading = outbox.probe(membership.id());
        lastReading = take(reading.counter(), view, applied);
        return membership.keep(reading.standing(), lastSentAt);
    }

    private @Nullable Counter take(@Nullable Counter counter, LogView view, long applied) {
        if (counter == null) {
            return null;
        }
        if (counter.logId() == view.logId && counter.claimed() < applied) {
            LOG.warn("The counter went back from {} to {}: starting a new log", applied, counter.claimed());
            outbox.retire(view.logId);
            return null;
        }
        progress.probed(counter.logId(), counter.claimed(), lastSentAt);
        return counter;
    }
}
