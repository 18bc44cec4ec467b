package io.freshet.outbox;

import io.freshet.log.OutboxRow;
import io.freshet.outbox.Claims.Claim;
import io.freshet.runtime.Clock;
import java.util.ArrayList;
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
public record ProvisionalClears(Map<Clear, Seen> waiting) {
    public static final ProvisionalClears NONE = new ProvisionalClears(Map.of());

    /** One write's in one cache. */
    public record Clear(long writeId, String cache) {}

    /** When one was first read. */
    public record Seen(long version, long nanos) {}

    /** A successor knows only the caches, so it clears them at once. */
    public static ProvisionalClears inherited(Claim claim) {
        Map<Clear, Seen> overdue = new HashMap<>();
        claim.provisional().forEach(cache -> overdue.put(new Clear(0, cache), new Seen(claim.version(), Clock.NEVER)));
        return new ProvisionalClears(overdue);
    }

    /** Adds the provisional rows, and takes out what the others settle. */
    public ProvisionalClears after(List<OutboxRow> rows, Seen now) {
        Map<Clear, Seen> next = new HashMap<>(waiting);
        rows.stream().filter(OutboxRow::provisional).forEach(row -> next.putIfAbsent(clearOf(row), now));
        if (!next.isEmpty()) {
            rows.stream()
                    .filter(row -> !row.provisional() && row.writeId() != 0)
                    .forEach(row -> next.remove(clearOf(row)));
        }
        return new ProvisionalClears(next);
    }

    /** The rows as they are applied: without the provisional ones, and with a real clear of each given cache. */
    public static List<OutboxRow> settled(List<OutboxRow> waiting, Set<String> cleared) {
        List<OutboxRow> rows = new ArrayList<>(waiting);
        rows.removeIf(OutboxRow::provisional);
        cleared.forEach(cache -> rows.add(new OutboxRow(0, cache, null)));
        return rows;
    }

    private static Clear clearOf(OutboxRow row) {
        return new Clear(row.writeId(), row.cache());
    }

    public ProvisionalClears without(Set<String> clearedCaches) {
        Map<Clear, Seen> next = new HashMap<>(waiting);
        next.keySet().removeIf(clear -> clearedCaches.contains(clear.cache()));
        return new ProvisionalClears(next);
    }

    public Set<String> cachesWaitingBefore(long nanos) {
        return waiting.entrySet().stream()
                .filter(entry -> entry.getValue().nanos() < nanos)
                .map(entry -> entry.getKey().cache())
                .collect(Collectors.toSet());
    }

    public Set<String> caches() {
        return cachesWaitingBefore(Long.MAX_VALUE);
    }

    public long complete(long version) {
        return waiting.values().stream()
                .mapToLong(seen -> seen.version() - 1)
                .min()
                .orElse(version);
    }
}
