package io.freshet;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How far a node has provably followed the log.
 *
 * @param degraded whether the lag exceeds {@code max-staleness}, so that only recent loads are served from the cache
 * @param riding whether it is fresh only because it reads the outbox, while the log stands still
 * @param lag every write older than this has been applied; the node's age until that is first proven
 * @param applied the last round applied, or null before the first
 */
public record Freshness(
        boolean degraded,
        boolean riding,
        Duration lag,
        @Nullable Version applied) {}
