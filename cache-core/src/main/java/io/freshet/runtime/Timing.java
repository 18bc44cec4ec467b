package io.freshet.runtime;

import io.freshet.MisconfigurationException;
import java.time.Duration;

/**
 * The protocol's intervals, all derived from the bound. A healthy node lags by at most one probe interval and two
 * beats. A takeover adds its delay, and the sum stays under the bound, so losing a publisher degrades nobody.
 */
public record Timing(Duration maxStaleness) {

    private static final Duration LEAST = Duration.ofMillis(500);
    private static final Duration MOST = Duration.ofHours(1);

    public Timing {
        if (maxStaleness.compareTo(LEAST) < 0 || maxStaleness.compareTo(MOST) > 0) {
            throw new MisconfigurationException(
                    "max-staleness is " + maxStaleness.toMillis() + " ms, which is not between 500 ms and 1 hour.",
                    "Give a value in that range, with its unit, such as 2s.");
        }
    }

    /** The longest time between two rounds. */
    public Duration beat() {
        return share(20, 25, 100);
    }

    public Duration probeInterval() {
        return share(8, 50, 1000);
    }

    /** How long the counter must stand still before a standby takes over. Above any other process's beat. */
    public Duration takeoverDelay() {
        return share(4, 200, 2000);
    }

    /** How long a probe must go unanswered before a node reads the outbox. Above any other process's two beats. */
    public Duration rideDelay() {
        return share(4, 300, 2000);
    }

    /** How long a provisional clear waits for its keys. Nodes cannot advance their freshness meanwhile. */
    public Duration provisionalWait() {
        return share(4, 100, 10_000);
    }

    private Duration share(int divisor, long leastMillis, long mostMillis) {
        return Duration.ofMillis(Math.max(leastMillis, Math.min(mostMillis, maxStaleness.toMillis() / divisor)));
    }
}
