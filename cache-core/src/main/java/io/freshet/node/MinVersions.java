package io.freshet.node;

import io.freshet.Version;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Timing;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Turns a reader's minimum version into a floor: a time before which it must see every write. Thread-safe.
 *
 * <p>Versions come from clients, so one that is out of reach is checked against the counter. Whatever it says, a
 * healthy node then waits at most two beats and loads nothing more than it would have.
 */
final class MinVersions {
    /** A real version is applied within a few milliseconds of its write, and is only this far ahead. */
    private static final long ROUNDS_AHEAD = 3;

    private static final long SHORT_WAIT = Duration.ofMillis(25).toNanos();

    private final Progress progress;
    private final Prober prober;
    private final Rider rider;
    private final Runnable lookNow;
    private final Guard guard;
    private final Clock clock;
    private final long beat;

    MinVersions(
            Progress progress, Prober prober, Rider rider, Runnable lookNow, Guard guard, Clock clock, Timing timing) {
        this.progress = progress;
        this.prober = prober;
        this.rider = rider;
        this.lookNow = lookNow;
        this.guard = guard;
        this.clock = clock;
        this.beat = timing.beat().toNanos();
    }

    /** The write behind a version has committed by now, so a node that is behind it can demand data from after now. */
    long floor(@Nullable Version version) {
        if (version == null || progress.hasApplied(version)) {
            return Clock.NEVER;
        }
        Stamp now = guard.stamp();
        if (progress.freshAsOf() <= guard.notBefore(now.started, Clock.NEVER)) {
            return now.started;
        }
        if (rider.isRiding()) {
            // No version will come. One look at the outbox serves all who wait.
            lookNow.run();
            return progress.await(() -> progress.freshAsOf() > now.started, 2 * beat) ? Clock.NEVER : now.started;
        }
        boolean near = now.view.logId == version.logId() && version.number() - now.asOf <= ROUNDS_AHEAD;
        if (near && await(version, SHORT_WAIT)) {
            return Clock.NEVER;
        }
        Version latest = prober.probe();
        if (latest.number() == Version.UNREACHABLE) {
            return clock.nanos();
        }
        // An ended log's writes all precede the current one, and no write was given a number beyond the counter's.
        boolean unknown = version.number() == Version.UNREACHABLE;
        if (!unknown && (version.logId() != latest.logId() || version.number() > latest.number())) {
            return Clock.NEVER;
        }
        Version needed = unknown ? latest : version;
        return await(needed, 2 * (beat + SHORT_WAIT)) ? Clock.NEVER : clock.nanos();
    }

    private boolean await(Version version, long limitNanos) {
        return progress.await(() -> progress.hasApplied(version), limitNanos);
    }
}
