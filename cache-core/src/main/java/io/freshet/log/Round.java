package io.freshet.log;

import java.util.List;
import java.util.Map;

/**
 * One record of the log: every invalidation committed before its snapshot that no round up to {@code previous} held.
 *
 * @param previous the last acknowledged version; a reader that has not reached it has a gap
 * @param keys the invalidated keys in their text form, by cache
 * @param writeIds the writes that this round carries, so that their nodes can stop holding them as pending
 */
public record Round(
        long logId, long version, long previous, Clears clears, Map<String, List<String>> keys, List<Long> writeIds) {

    /** Stands in for a round whose content is unknown: it is a gap, and may have cleared anything. */
    static Round unreadable(long logId, long version) {
        return new Round(logId, version, version, Clears.ofAll(version), Map.of(), List.of());
    }
}
