package io.freshet.node;

import io.freshet.Finding;
import io.freshet.runtime.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a node's latest findings, and logs a few in each minute. Thread-safe. */
final class Findings {

    private static final Logger LOG = LoggerFactory.getLogger(Findings.class);
    private static final int MAX_KEPT = 100;
    private static final int LINES_PER_MINUTE = 10;
    private static final long MINUTE = Duration.ofMinutes(1).toNanos();
    /** What could end a line or the quotation, or steer a terminal. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\"\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private record Found(String cache, String key, long at) {}

    private final Clock clock;
    private final Deque<Found> latestFirst = new ArrayDeque<>();
    private long minuteEndsAt = Clock.NEVER;
    private int lines;

    Findings(Clock clock) {
        this.clock = clock;
    }

    void add(String cache, String key) {
        int line = keep(cache, key);
        if (line <= LINES_PER_MINUTE) {
            LOG.warn(
                    "In the cache {}, the key \"{}\" is outdated although nothing invalidated it. It is invalidated "
                            + "now. Look for a write that does not declare it.{}",
                    cache,
                    printable(key),
                    line == LINES_PER_MINUTE ? " Further findings in this minute are not logged." : "");
        }
    }

    private synchronized int keep(String cache, String key) {
        long now = clock.nanos();
        latestFirst.addFirst(new Found(cache, key, now));
        if (latestFirst.size() > MAX_KEPT) {
            latestFirst.removeLast();
        }
        if (now >= minuteEndsAt) {
            minuteEndsAt = now + MINUTE;
            lines = 0;
        }
        return ++lines;
    }

    private static String printable(String key) {
        return UNPRINTABLE
                .matcher(key)
                .replaceAll(found -> "\\\\u%04x".formatted(found.group().codePointAt(0)));
    }

    synchronized List<Finding> latestFirst() {
        long now = clock.nanos();
        return latestFirst.stream()
                .map(found -> new Finding(found.cache(), found.key(), Duration.ofNanos(now - found.at())))
                .toList();
    }
}
