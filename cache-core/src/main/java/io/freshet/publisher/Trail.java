package io.freshet.publisher;

import io.freshet.log.Log;
import io.freshet.log.Round;
import io.freshet.log.RoundFormat;
import io.freshet.shared.Sweep;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the log as a series of sweeps, none of which spans a gap. For one thread. */
final class Trail implements AutoCloseable {

    private static final int MAX_KEYS = 50_000;
    private static final Duration POLL = Duration.ofMillis(100);

    private final Log.Reader reader;
    private final long logId;
    private final Deque<byte[]> unread = new ArrayDeque<>();
    private @Nullable Round next;
    private long position;

    Trail(Log.Reader reader, long logId) {
        this.reader = reader;
        this.logId = logId;
    }

    /** Returns the next sweep that ends no later than the target, or null if no such round has arrived. */
    @Nullable
    Sweep next(long target) {
        Round round = peek();
        if (round == null || round.version() > target) {
            return null;
        }
        long from = round.previous();
        Map<String, Map<String, Long>> keys = new HashMap<>();
        int count = 0;
        do {
            position = round.version();
            next = null;
            for (Map.Entry<String, Set<String>> cache : round.keys().entrySet()) {
                Map<String, Long> versions = keys.computeIfAbsent(cache.getKey(), name -> new HashMap<>());
                Long version = position;
                cache.getValue().forEach(key -> versions.put(key, version));
                count += cache.getValue().size();
            }
            round = position < target && count < MAX_KEYS ? peek() : null;
        } while (round != null && round.version() <= target && round.previous() <= position);
        return new Sweep(logId, from, position, keys);
    }

    private @Nullable Round peek() {
        while (next == null) {
            if (unread.isEmpty() && !unread.addAll(reader.poll(POLL))) {
                return null;
            }
            Round round = RoundFormat.decode(unread.remove(), logId);
            next = round != null && round.version() > position ? round : null;
        }
        return next;
    }

    @Override
    public void close() {
        reader.close();
    }
}
