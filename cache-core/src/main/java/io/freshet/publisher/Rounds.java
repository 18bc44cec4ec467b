package io.freshet.publisher;

import io.freshet.Version;
import io.freshet.log.Log;
import io.freshet.outbox.Claims;
import io.freshet.outbox.Claims.Claim;
import io.freshet.outbox.CounterRow.Counter;
import io.freshet.outbox.ProvisionalClears;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Timing;
import java.time.Duration;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes rounds while it holds the claim, and stands by while it does not.
 *
 * <p>One thread calls {@link #step}; any may call {@link #published} and {@link #isResting}. A version is sent at most once, because any
 * failure gives up the claim. The publisher may stall anywhere and lose the claim unawares: what it then sends is
 * still a true round of that version, which readers either apply or have already passed.
 */
final class Rounds {

    private static final Logger LOG = LoggerFactory.getLogger(Rounds.class);

    /** Also the least time between rounds, each of which every node must read. */
    private static final Duration BUSY_POLL = Duration.ofMillis(2);

    private static final Duration IDLE_POLL = Duration.ofMillis(10);
    private static final long BUSY_NANOS = Duration.ofSeconds(1).toNanos();

    /** A write's version is up to two past its own round, and readers are waiting for it. */
    private static final int QUICK_HEARTBEATS = 2;

    private final Claims claims;
    private final Log log;
    private final LastRounds lastRounds;
    private final Timing timing;
    private final boolean losslessDatabase;
    private final Clock clock;
    private final Random random;
    private final PublisherMeters meters;
    private final Standby standby;
    private final Outage outage = new Outage(LOG, "Publishing");

    private volatile @Nullable Claim claim;
    private volatile boolean resting;
    private ProvisionalClears provisional = ProvisionalClears.NONE;
    private long lastRound = Clock.NEVER;
    private long lastWork = Clock.NEVER;
    private int quickHeartbeats;
    private boolean overflowing;

    Rounds(
            PublisherSettings settings,
            Claims claims,
            Log log,
            LastRounds lastRounds,
            Clock clock,
            Random random,
            PublisherMeters meters) {
        this.lastRounds = lastRounds;
        this.losslessDatabase = settings.losslessDatabase();
        this.claims = claims;
        this.log = log;
        this.timing = settings.timing();
        this.clock = clock;
        this.random = random;
        this.meters = meters;
        this.standby = new Standby(timing, clock, random);
    }

    /** The last acknowledged round, or null while standing by. */
    @Nullable
    Version published() {
        Claim held = claim;
        return held == null ? null : new Version(held.logId(), held.previous());
    }

    /** Whether it is in the pause after a poll that found nothing, so that a round may follow at once. */
    boolean isResting() {
        return resting;
    }

    Duration step() {
        resting = false;
        Claim held = claim;
        try {
            return held == null ? standBy() : publish(held);
        } catch (RuntimeException e) {
            Claim last = claim;
            if (last != null) {
                standby.gaveUp(last);
                claim = null;
            }
            outage.failed(e);
            return timing.beat();
        }
    }

    private Duration standBy() {
        Counter counter = claims.read();
        if (counter == null && losslessDatabase && claims.resume()) {
            LOG.info("The database was restarted or failed over. It is said to be lossless, so the log goes on");
            return BUSY_POLL;
        }
        if (counter == null) {
            LOG.info("Starting a new log: the database is new, or was restarted, restored or failed over");
            claims.renew(random.nextLong() | 1, timing.maxStaleness());
            return BUSY_POLL;
        }
        if (standby.shouldTakeOver(counter)) {
            log.prepare();
            Claim taken = claims.takeOver(counter);
            if (taken != null) {
                LOG.info("Publishing from version {}", taken.version());
                meters.takeovers.increment();
                provisional = ProvisionalClears.inherited(taken);
                claim = taken;
                return Duration.ZERO;
            }
        }
        return timing.takeoverDelay().dividedBy(4);
    }

    private Duration publish(Claim held) {
        long now = clock.nanos();
        Draft draft = Draft.read(claims, held, provisional, now, timing.provisionalWait());
        if (draft == null) {
            return lost(held);
        }
        if (!draft.isHeartbeat()) {
            lastWork = now;
            quickHeartbeats = QUICK_HEARTBEATS;
        } else if (quickHeartbeats > 0) {
            quickHeartbeats--;
        } else if (now - lastRound < timing.beat().toNanos()) {
            resting = true;
            return poll(now);
        }
        log.append(draft.record());
        lastRound = now;
        meters.sent(draft);
        Claim next = claims.advance(
                held,
                draft.source(),
                draft.round().clears(),
                draft.provisional().caches());
        if (next == null) {
            return lost(held);
        }
        lastRounds.add(draft);
        provisional = draft.provisional();
        claim = next;
        if (draft.overflowed() && !overflowing) {
            LOG.warn("Version {} clears caches whose invalidations did not fit into one record", held.version());
        }
        overflowing = draft.overflowed();
        outage.succeeded();
        return poll(now);
    }

    private Duration poll(long now) {
        return now - lastWork < BUSY_NANOS ? BUSY_POLL : IDLE_POLL;
    }

    private Duration lost(Claim held) {
        claim = null;
        LOG.info("Standing by: the claim on version {} is lost", held.version());
        Counter counter = claims.read();
        if (counter != null && counter.logId() == held.logId() && counter.claimed() < held.version()) {
            claims.retire(held.logId());
        }
        return Duration.ZERO;
    }
}
