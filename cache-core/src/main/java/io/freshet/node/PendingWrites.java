package io.freshet.node;

import io.freshet.log.OutboxRow;
import io.freshet.runtime.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Holds the keys of this node's own writes from just before their commit until the log takes over. Another node's write
 * that comes as a hint counts as an own one whose commit returned then.
 *
 * <p>Thread-safe. A key is held before it is evicted, and L1 admission asks here, so L1 never has a copy that a hold
 * forbids and a hit need not ask. A write's own thread holds and finishes it, but its id may come back on the log at
 * any time, even before the commit call returns; each hold's monitor orders those.
 */
final class PendingWrites {

    /** Earlier than any stamp's start. */
    private static final long NOT_PENDING = Long.MIN_VALUE;

    private static final long COMMITTING = Long.MAX_VALUE;

    /** Past this many pending keys, hints are ignored. */
    static final int MAX_KEYS_FOR_HINTS = 100_000;

    private static final int REMEMBERED_WRITES = 1 << 14;

    /** A key, or with none the whole cache. */
    private record Target(String cache, @Nullable String key) {}

    /** The sum of a target's holds, so that a key written constantly costs no more than any other. */
    private record State(int holds, int committing, long lastFinished) {
        @Nullable
        State plus(State change) {
            int left = holds + change.holds;
            return left == 0
                    ? null
                    : new State(left, committing + change.committing, Math.max(lastFinished, change.lastFinished));
        }
    }

    private final LocalTiers tiers;
    private final Puts puts;
    private final Clock clock;
    private final Map<Target, State> targets = new ConcurrentHashMap<>();
    private final Map<Long, Hold> holds = new ConcurrentHashMap<>();

    /** Ids that the log has brought lately, so that their hints count as late. Guarded by the lock of Progress. */
    private final long[] arrived = new long[REMEMBERED_WRITES];

    PendingWrites(LocalTiers tiers, Puts puts, Clock clock) {
        this.puts = puts;
        this.clock = clock;
        this.tiers = tiers;
    }

    /** The time after which a usable load of the key must have begun. */
    long until(String cache, String key) {
        return Math.max(until(new Target(cache, key)), until(new Target(cache, null)));
    }

    boolean holds(String cache, String key) {
        return until(cache, key) != NOT_PENDING;
    }

    private long until(Target target) {
        State state = targets.get(target);
        if (state == null) {
            return NOT_PENDING;
        }
        return state.committing() > 0 ? COMMITTING : state.lastFinished();
    }

    /** Call before the row can commit. A write may hold several rows. */
    void hold(OutboxRow row, Set<Put<?>> spared) {
        Hold hold = holds.computeIfAbsent(row.writeId(), id -> new Hold());
        hold.rows.add(row);
        Collection<String> keys = row.keys();
        if (keys == null) {
            hold.add(new Target(row.cache(), null));
            puts.holding(row, spared);
            tiers.dropIf(row.cache()::equals);
        } else {
            keys.forEach(key -> hold.add(new Target(row.cache(), key)));
            puts.holding(row, spared);
            tiers.evict(row.cache(), keys);
        }
    }

    /** Holds the rows of a write that has committed elsewhere, unless it is known. Returns whether it did. */
    boolean holdHinted(long writeId, List<OutboxRow> rows) {
        if (writeId == 0
                || arrived[slot(writeId)] == writeId
                || holds.containsKey(writeId)
                || targets.size() >= MAX_KEYS_FOR_HINTS) {
            return false;
        }
        boolean whole = false;
        try {
            rows.forEach(row -> hold(new OutboxRow(writeId, row.cache(), row.keys()), Set.of()));
            whole = true;
        } finally {
            finish(writeId, whole);
        }
        return true;
    }

    /** The write's round has been applied. */
    void arrived(long writeId) {
        arrived[slot(writeId)] = writeId;
        release(writeId);
    }

    private static int slot(long writeId) {
        return (int) (writeId >>> 1) & (REMEMBERED_WRITES - 1);
    }

    /** The rows of a write, for its own thread. There are none once its round has come. */
    List<OutboxRow> rows(long writeId) {
        Hold hold = holds.get(writeId);
        return hold == null ? List.of() : hold.rows;
    }

    /**
     * The commit call has returned.
     *
     * @param certain whether the write has committed. If not, it may have, or may yet.
     */
    void finish(long writeId, boolean certain) {
        Hold hold = holds.get(writeId);
        if (hold != null) {
            hold.inDoubt = !certain;
            hold.finish(clock.nanos());
        }
    }

    /** Whether this node holds the write, and knows by when it had committed. */
    boolean isSurelyOwn(long writeId) {
        Hold hold = holds.get(writeId);
        return hold != null && !hold.inDoubt;
    }

    /** The write has rolled back, or its round has been applied. */
    void release(long writeId) {
        // It stays in the map until it is released, so that its writer's finish cannot return before that.
        holds.computeIfPresent(writeId, (same, hold) -> {
            hold.release();
            return null;
        });
    }

    /** Releases the writes that finished before the given time, which the freshness rule covers by now. */
    void expire(long before) {
        holds.forEach((writeId, hold) -> {
            if (hold.finished < before) {
                release(writeId);
            }
        });
    }

    int size() {
        return holds.size();
    }

    private final class Hold {
        final List<OutboxRow> rows = new ArrayList<>(1);
        private final List<Target> held = new ArrayList<>();
        private volatile long finished = COMMITTING;
        private volatile boolean inDoubt;

        synchronized void add(Target target) {
            held.add(target);
            targets.merge(target, new State(1, 1, NOT_PENDING), State::plus);
        }

        synchronized void finish(long now) {
            finished = now;
            change(new State(0, -1, now));
        }

        synchronized void release() {
            long ended = Math.min(finished, clock.nanos());
            held.forEach(target -> puts.noteOwn(target.cache(), target.key(), ended));
            change(new State(-1, finished == COMMITTING ? -1 : 0, NOT_PENDING));
            held.clear();
        }

        private void change(State change) {
            held.forEach(target -> targets.merge(target, change, State::plus));
        }
    }
}
