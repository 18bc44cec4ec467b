package io.freshet.node;

import static java.util.Objects.requireNonNullElse;

import io.freshet.log.Clears;
import io.freshet.log.OutboxRow;
import io.freshet.log.Round;
import java.util.List;

/**
 * What a node knows of one log. Versions of different views do not compare.
 *
 * <p>{@link Progress} writes under its lock; any thread reads. A round is noted before it counts as applied, so
 * whoever reads {@link #applied} first then sees every invalidation up to it.
 */
final class LogView {

    /** Before the first probe. No log has this id. */
    static final long NO_LOG = 0;

    final long logId;
    private final InvalidationSlots slots;
    private volatile Clears clears = Clears.NONE;
    private volatile long lastGap;
    private volatile long applied;
    private long complete;

    LogView(long logId, int slotBits) {
        this.slots = new InvalidationSlots(slotBits);
        this.logId = logId;
    }

    long applied() {
        return applied;
    }

    long lastClear(String cache) {
        return clears.of(cache);
    }

    long lastInvalidated(String cache, String key) {
        return Math.max(slots.lastInvalidated(cache, key), lastReset(cache));
    }

    /** The last version at which every key of the cache counts as invalidated. */
    long lastReset(String cache) {
        return Math.max(lastGap, lastClear(cache));
    }

    /** The last invalidation that is known to be real. Only for economies, since it errs low. */
    long lastNamed(String cache, String key) {
        return Math.max(slots.lastNamed(cache, key), lastClear(cache));
    }

    boolean isGap(Round round) {
        return round.previous() > applied;
    }

    void note(Round round) {
        if (isGap(round)) {
            lastGap = round.version();
        }
        note(round.rows(), round.clears(), round.version());
    }

    /** The version may be ahead of {@link #applied}, and a later call's may be lower. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes at a time.
    void note(List<OutboxRow> rows, Clears later, long version) {
        clears = clears.merge(later);
        for (OutboxRow row : rows) {
            requireNonNullElse(row.keys(), List.<String>of()).forEach(key -> slots.note(row.cache(), key, version));
        }
    }

    /** Every write committed before this version's snapshot has been applied. */
    long complete() {
        return complete;
    }

    void advance(Round round) {
        applied = round.version();
        complete = Math.max(complete, round.complete());
    }
}
