package io.freshet.log;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One record of the log: every invalidation committed before its snapshot that no round up to {@code previous} held.
 *
 * @param previous the last acknowledged version; a reader that has not reached it has a gap
 * @param complete the last version whose provisional clears are all settled, and so the last that proves freshness
 * @param rows none is provisional
 */
public record Round(long logId, long version, long previous, long complete, Clears clears, List<OutboxRow> rows) {
    /** Stands in for a round whose content is unknown: it is a gap, and may have cleared anything. */
    static Round unreadable(long logId, long version) {
        return new Round(logId, version, version, version, Clears.ofAll(version), List.of());
    }

    /** The invalidated keys by cache, without repeats. */
    public Map<String, Set<String>> keys() {
        Map<String, Set<String>> byCache = new HashMap<>();
        for (OutboxRow row : rows) {
            Collection<String> keys = row.keys();
            if (keys != null) {
                byCache.computeIfAbsent(row.cache(), cache -> new HashSet<>()).addAll(keys);
            }
        }
        return byCache;
    }
}
