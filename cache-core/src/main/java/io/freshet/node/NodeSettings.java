package io.freshet.node;

import io.freshet.Codecs;
import io.freshet.MisconfigurationException;
import io.freshet.runtime.Timing;
import java.time.Duration;
import java.util.function.Function;

/**
 * The settings of a node.
 *
 * @param application nodes share Redis entries only if this is the same; they share invalidations regardless
 * @param maxLoads the most loads at once, over all caches
 * @param maxLoadWait the longest that a read waits for its turn or for a shared load
 * @param caches gives a cache's settings by its name
 */
public record NodeSettings(
        String application,
        Timing timing,
        int maxLoads,
        Duration maxLoadWait,
        Function<String, CacheSettings> caches,
        Codecs codecs) {

    public NodeSettings {
        if (maxLoads < 1) {
            throw new MisconfigurationException("loads.max-concurrent is " + maxLoads + ".", "Give at least 1.");
        }
        if (maxLoadWait.compareTo(Duration.ofMillis(1)) < 0 || maxLoadWait.compareTo(Duration.ofHours(1)) > 0) {
            throw new MisconfigurationException(
                    "loads.max-wait is " + maxLoadWait + ", which is not between 1 ms and 1 hour.",
                    "Give a value in that range, such as 10s.");
        }
    }
}
