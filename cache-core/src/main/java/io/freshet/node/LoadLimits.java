package io.freshet.node;

import java.time.Duration;

/**
 * How much a node may ask of the database, over all its caches.
 *
 * @param maxConcurrent the most loads at once
 * @param maxWait the longest that a read waits for its turn or for a shared load
 * @param maxPerSecond the most loads that start in a second; zero for no limit
 * @param lockTime how long a load keeps other nodes from loading its key; zero for no locks
 * @param auditInterval the average time between the auditor's reloads
 */
public record LoadLimits(
        int maxConcurrent, Duration maxWait, int maxPerSecond, Duration lockTime, Duration auditInterval) {
    public LoadLimits {
        Duration hour = Duration.ofHours(1);
        Range.require("loads.max-concurrent", maxConcurrent, 1, Integer.MAX_VALUE, "at least 1");
        Range.require("loads.max-wait", maxWait, Duration.ofMillis(1), hour, "1 ms to 1 hour, such as 10s");
        Range.require("loads.max-per-second", maxPerSecond, 0, 1_000_000, "1 to 1,000,000, or 0 for no limit");
        Range.require("loads.lock-time", lockTime, Duration.ZERO, hour, "up to 1 hour, such as 2s, or 0 for no locks");
        Range.require("loads.audit-interval", auditInterval, Duration.ofMillis(1), hour, "1 ms to 1 hour, such as 1s");
    }

    /** With the default interval between audits. */
    public LoadLimits(int maxConcurrent, Duration maxWait, int maxPerSecond, Duration lockTime) {
        this(
                maxConcurrent,
                maxWait,
                maxPerSecond,
                lockTime,
                Duration.ofSeconds(DefaultSettings.AUDIT_INTERVAL_SECONDS));
    }

    /** With no limit on the rate, and the default lock. */
    public LoadLimits(int maxConcurrent, Duration maxWait) {
        this(maxConcurrent, maxWait, 0, Duration.ofSeconds(DefaultSettings.LOCK_SECONDS));
    }

    public static LoadLimits defaults() {
        return new LoadLimits(DefaultSettings.MAX_LOADS, Duration.ofSeconds(DefaultSettings.MAX_LOAD_WAIT_SECONDS));
    }
}
