package io.freshet.publisher;

import io.freshet.log.OutboxRow;
import io.freshet.outbox.Claims.Claim;
import io.freshet.runtime.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The provisional clears that wait for their write to name its keys. Immutable.
 *
 * <p>While one waits, no round from its own on proves freshness. One that waits too long becomes a real clear.
 */
record ProvisionalClears(Map<Clear, Seen> waiting) {
    record Clear(long writeId, String cache) {}

    record Seen(long version, long nanos) {}

    /** A successor knows only the caches, so it clears them at once. */
    static ProvisionalClears inherited(Claim claim) {
        Map<Clear, Seen> overdue = new HashMap<>();
        claim.provisional().forEach(cache -> overdue.put(new Clear(0, cache), new Seen(claim.version(), Clock.NEVER)));
        return new ProvisionalClears(overdue);
    }

    /** Adds the provisional rows, and takes out what the others settle. */
    ProvisionalClears after(List<OutboxRow> rows, Seen now) {
        Map<Clear, Seen> next = new HashMap<>(waiting);
        rows.stream().filter(OutboxRow::provisional).forEach(row -> next.putIfAbsent(clearOf(row), now));
        if (!next.isEmpty()) {
            rows.stream()
                    .filter(row -> !row.provisional() && row.writeId() != 0)
                    .forEach(row -> next.remove(clearOf(row)));
        }
        return new ProvisionalClears(next);
    }

    private static Clear clearOf(OutboxRow row) {
        return new Clear(row.writeId(), row.cache());
    }

    ProvisionalClears without(Set<String> clearedCaches) {
        Map<Clear, Seen> next = new HashMap<>(waiting);
        next.keySet().removeIf(clear -> clearedCaches.contains(clear.cache()));
        return new ProvisionalClears(next);
    }

    Set<String> cachesWaitingBefore(long nanos) {
        return waiting.entrySet().stream()
                .filter(entry -> entry.getValue().nanos() < nanos)
                .map(entry -> entry.getKey().cache())
                .collect(Collectors.toSet());
    }

    Set<String> caches() {
        return cachesWaitingBefore(Long.MAX_VALUE);
    }

    long complete(long version) {
        return waiting.values().stream()
                .mapToLong(seen -> seen.version() - 1)
                .min()
                .orElse(version);
    }
}
