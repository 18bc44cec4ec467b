package io.freshet.node;

import io.freshet.Keys;
import io.freshet.MisconfigurationException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one cache. Zero turns an optional one off.
 *
 * @param absentTtl for keys that do not exist; the TTL applies if that is shorter
 * @param ttlJitter the greatest share by which an entry's life falls short of its TTL
 * @param maxTtl reads extend a value's life, up to this long after its load
 * @param refreshAhead a read in this last share of a value's life reloads it in the background
 * @param serveExpired for this long an expired value is served while it is reloaded in the background
 * @param staleIfError for this long past its expiry or the bound, a copy answers a read whose load fails
 * @param loadTimeout a reader gives up on its load after this, and so the loader runs on one of Freshet's threads
 * @param l1Bytes the heap that L1 may take
 * @param l1Entries the most values in L1, and the most absences; the size holds as well
 * @param maxValueBytes a value with more encoded bytes is returned, but not cached
 * @param compressAbove a value with more encoded bytes is compressed in Redis
 * @param warmUpKeys how many of the cluster's hottest keys a starting node fetches from Redis
 * @param shareValues whether readers get the same instance even of a value that they could change
 * @param audit whether a sample of its copies is reloaded in the background, to find writes that nobody declared
 * @param normaliser gives each part of a key the one spelling of all that the database holds equal. It must leave its
 *     own results unchanged.
 */
public record CacheSettings(
        Duration ttl,
        Duration absentTtl,
        double ttlJitter,
        Duration maxTtl,
        double refreshAhead,
        Duration serveExpired,
        Duration staleIfError,
        Duration loadTimeout,
        Consistency consistency,
        long l1Bytes,
        long l1Entries,
        Use use,
        long maxValueBytes,
        long compressAbove,
        int warmUpKeys,
        boolean shareValues,
        boolean audit,
        @Nullable UnaryOperator<String> normaliser) {
    private static final Duration LONGEST = Duration.ofDays(3650);
    private static final long LARGEST_VALUE = 32L << 20;

    /** The levels that hold copies. */
    public enum Use {
        BOTH,
        L1,
        L2
    }

    /** When a write to the cache returns. */
    public enum Consistency {
        /** At its commit. Other nodes follow within the bound. */
        BOUNDED,
        /** Once no node can serve what it replaced. */
        STRONG
    }

    public CacheSettings {
        Duration shortest = Duration.ofMillis(1);
        Range.require("A cache's ttl", ttl, shortest, LONGEST, "1 ms to 3650 days, such as 10m");
        Range.require("A cache's absent-ttl", absentTtl, shortest, LONGEST, "1 ms to 3650 days, such as 30s");
        Range.require("A cache's ttl-jitter", ttlJitter, 0.0, 0.5, "a share from 0 to 0.5, such as 0.1");
        Range.require("A cache's refresh-ahead", refreshAhead, 0.0, 0.9, "a share from 0 to 0.9, such as 0.2");
        requireOptional("max-ttl", maxTtl);
        requireOptional("serve-expired", serveExpired);
        requireOptional("stale-if-error", staleIfError);
        requireOptional("load-timeout", loadTimeout);
        Range.require(
                "A cache's l1-size in bytes",
                l1Bytes,
                1024L,
                Long.MAX_VALUE,
                "at least 1KB, with its unit, such as 64MB");
        Range.require("A cache's l1-entries", l1Entries, 1L, Long.MAX_VALUE, "at least 1, or set its levels to l2");
        Range.require(
                "A cache's max-value-size in bytes", maxValueBytes, 1024L, LARGEST_VALUE, "1KB to 32MB, with its unit");
        Range.require(
                "A cache's compress-above in bytes",
                compressAbove,
                0L,
                Long.MAX_VALUE,
                "a size such as 16KB, or 0 for no compression");
        Range.require("A cache's warm-up-keys", warmUpKeys, 0, 100_000, "0 to 100,000");
        if (!maxTtl.isZero() && maxTtl.compareTo(ttl) < 0) {
            throw new MisconfigurationException(
                    "A cache's max-ttl is shorter than its ttl.",
                    "Give that cache a longer max-ttl, or 0 so that reads extend nothing.");
        }
        if (consistency == Consistency.STRONG && !staleIfError.isZero()) {
            throw new MisconfigurationException(
                    "A cache has both consistency: strong and stale-if-error.",
                    "Set that cache's stale-if-error to 0, or its consistency to bounded.");
        }
    }

    public static CacheSettingsBuilder builder() {
        return new CacheSettingsBuilder();
    }

    private static void requireOptional(String name, Duration time) {
        Range.require("A cache's " + name, time, Duration.ZERO, LONGEST, "up to 3650 days, or 0 to turn it off");
    }

    /** How long a copy is of use after its expiry. */
    Duration linger() {
        return serveExpired.compareTo(staleIfError) > 0 ? serveExpired : staleIfError;
    }

    List<@Nullable String> normalise(List<@Nullable String> parts) {
        if (normaliser == null) {
            return parts;
        }
        List<@Nullable String> normal = new ArrayList<>(parts.size());
        parts.forEach(part -> normal.add(part == null ? null : normaliser.apply(part)));
        return normal;
    }

    /** Adds the normal spellings. The given ones stay, for nodes that do not have this setting yet. */
    Collection<String> withNormalSpellings(Collection<String> keys) {
        if (normaliser == null) {
            return keys;
        }
        Set<String> spellings = new LinkedHashSet<>(keys);
        for (String key : keys) {
            try {
                spellings.add(Keys.join(normalise(Keys.split(key))));
            } catch (RuntimeException e) {
                // Some other writer's text, which is no key that this cache could hold.
            }
        }
        return spellings;
    }
}
