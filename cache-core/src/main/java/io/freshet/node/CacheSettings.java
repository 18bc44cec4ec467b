package io.freshet.node;

import io.freshet.MisconfigurationException;
import java.time.Duration;

/**
 * The settings of one cache.
 *
 * @param absentTtl for keys that do not exist; the TTL applies if that is shorter
 * @param l1Bytes the size of L1, counted in encoded bytes plus a fixed cost for each entry
 */
public record CacheSettings(Duration ttl, Duration absentTtl, long l1Bytes) {

    private static final Duration LONGEST = Duration.ofDays(3650);

    public CacheSettings {
        requireInRange("ttl", ttl);
        requireInRange("absent-ttl", absentTtl);
        if (l1Bytes < 1024) {
            throw new MisconfigurationException(
                    "A cache's l1-size is " + l1Bytes + " bytes.", "Give at least 1KB, with its unit, such as 64MB.");
        }
    }

    private static void requireInRange(String name, Duration ttl) {
        if (ttl.compareTo(Duration.ofMillis(1)) < 0 || ttl.compareTo(LONGEST) > 0) {
            throw new MisconfigurationException(
                    "A cache's " + name + " is " + ttl + ", which is not between 1 ms and 3650 days.",
                    "Give a value in that range, such as 10m.");
        }
    }

    long ttlNanos(boolean absent) {
        return absent ? Math.min(absentTtl.toNanos(), ttl.toNanos()) : ttl.toNanos();
    }
}
