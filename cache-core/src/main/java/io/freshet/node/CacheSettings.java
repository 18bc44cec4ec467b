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
 * The settings of one cache.
 *
 * @param absentTtl for keys that do not exist; the TTL applies if that is shorter
 * @param l1Bytes the size of L1, counted in encoded bytes plus a fixed cost for each entry
 * @param l1Entries the most entries in L1; both limits hold
 * @param shareValues whether readers get the same instance even of a value that they could change
 * @param normaliser gives each part of a key the one spelling of all that the database holds equal. It must leave its
 *     own results unchanged.
 */
public record CacheSettings(
        Duration ttl,
        Duration absentTtl,
        long l1Bytes,
        long l1Entries,
        Use use,
        boolean shareValues,
        @Nullable UnaryOperator<String> normaliser) {
    private static final Duration LONGEST = Duration.ofDays(3650);

    /** The levels that hold copies. */
    public enum Use {
        BOTH,
        L1,
        L2
    }

    public CacheSettings {
        requireInRange("ttl", ttl);
        requireInRange("absent-ttl", absentTtl);
        if (l1Bytes < 1024) {
            throw new MisconfigurationException(
                    "A cache's l1-size is " + l1Bytes + " bytes.", "Give at least 1KB, with its unit, such as 64MB.");
        }
        if (l1Entries < 1) {
            throw new MisconfigurationException(
                    "A cache's l1-entries is " + l1Entries + ".", "Give at least 1, or set its levels to l2.");
        }
    }

    /** Both levels, any number of entries, protected values and keys as they are. */
    public CacheSettings(Duration ttl, Duration absentTtl, long l1Bytes) {
        this(ttl, absentTtl, l1Bytes, Long.MAX_VALUE, Use.BOTH, false, null);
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
