package io.freshet.node;

import io.freshet.log.OutboxRow;
import io.freshet.runtime.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Holds the keys of this node's own writes from just before their commit, and those of others from their hint, until
 * the log takes over.
 *
 * <p>Thread-safe. A key is held before it is evicted, and L1 admission asks here, so L1 never has a copy that a hold
 * forbids and a hit need not ask. A write's own thread holds and finishes it, but its id may come back on the log at
 * any time, even before the commit call returns; each hold's monitor orders those. A hint's hold is complete before it
 * can be found by its id, and then either its thread sees that the round has come, or the round finds it.
 */
final class PendingWrites {
    /** Past this many keys in their holds, hints are ignored. */
    static final int MAX_HINTED_KEYS = 100_000;

    /** Earlier than any stamp's start. */
    private static final long NOT_PENDING = Long.MIN_VALUE;

    private static final long COMMITTING = Long.MAX_VALUE;
    private static final int REMEMBERED_WRITES = 1 << 14;

    /** A key, or with none the whole cache. */
    private record Target(String cache, @Nullable String key) {}

    /** Another node's write: when its hint came, and the end of its hold. */
    record Hint(long cameAt, CompletableFuture<Boolean> released) {}

    /** The sum of a target's holds, so that a key written constantly costs no more than any other. */
    private record State(
            int holds,
            int committing,
            long lastFinished,
            @Nullable Hint lastHint) {
        @Nullable
        State plus(State change) {
            int left = holds + change.holds;
            return left == 0
                    ? null
                    : new State(
                            left,
                            committing + change.committing,
                            Math.max(lastFinished, change.lastFinished),
                            change.lastHint != null ? change.lastHint : lastHint);
        }
    }

    private final LocalTiers tiers;
    private final Puts puts;
    private final Clock clock;
    private final Map<Target, State> targets = new ConcurrentHashMap<>();
    private final Map<Long, Hold> holds = new ConcurrentHashMap<>();

    /** Raised before a target is added and lowered after it is removed, unlike the map's own count. */
    private final AtomicInteger heldKeys = new AtomicInteger();

    private final AtomicInteger hintedKeys = new AtomicInteger();

    /** Ids that the log has brought lately, so that their hints count as late. */
    private final AtomicLongArray arrived = new AtomicLongArray(REMEMBERED_WRITES);

    PendingWrites(LocalTiers tiers, Puts puts, Clock clock) {
        this.puts = puts;
        this.clock = clock;
        this.tiers = tiers;
    }

    /** The time after which a usable load of the key must have begun. */
    long until(String cache, String key) {
        return heldKeys.get() == 0
                ? NOT_PENDING
                : Math.max(until(new Target(cache, key)), until(new Target(cache, null)));
    }

    private long until(Target target) {
        State state = targets.get(target);
        if (state == null) {
            return NOT_PENDING;
        }
        return state.committing() > 0 ? COMMITTING : state.lastFinished();
    }

    /** The last hint that named the key, or else one that cleared its cache, while either is pending. */
    @Nullable
    Hint lastHint(String cache, String key) {
        if (hintedKeys.get() == 0) {
            return null;
        }
        State state = targets.get(new Target(cache, key));
        state = state != null ? state : targets.get(new Target(cache, null));
        return state == null ? null : state.lastHint();
    }

    /** Call before the row can commit. A write may hold several rows. */
    void hold(OutboxRow row, Set<Put<?>> spared) {
        hold(holds.computeIfAbsent(row.writeId(), id -> new Hold(null)), row, spared);
    }

    private void hold(Hold hold, OutboxRow row, Set<Put<?>> spared) {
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
        if (hasArrived(writeId) || holds.containsKey(writeId) || hintedKeys.get() >= MAX_HINTED_KEYS) {
            return false;
        }
        Hold hold = new Hold(new Hint(clock.nanos(), new CompletableFuture<>()));
        try {
            rows.forEach(row -> hold(hold, row, Set.of()));
        } finally {
            hold.finish(clock.nanos());
            if (holds.putIfAbsent(writeId, hold) != null) {
                hold.release();
            } else if (hasArrived(writeId)) {
                release(writeId);
            }
        }
        return true;
    }

    private boolean hasArrived(long writeId) {
        return arrived.get(slot(writeId)) == writeId;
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

    /** Whether this node made the write, and knows when it committed. */
    boolean isSurelyOwn(long writeId) {
        Hold hold = holds.get(writeId);
        return hold != null && hold.hint == null && !hold.inDoubt;
    }

    /** Whether the write's commit returned after the given time, or has yet to. */
    boolean finishedAfter(long writeId, long time) {
        Hold hold = holds.get(writeId);
        return hold != null && hold.finished > time;
    }

    /** The write's round has been applied. */
    void arrived(long writeId) {
        arrived.set(slot(writeId), writeId);
        release(writeId);
    }

    /** The write has rolled back, or something else now covers it. */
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
        final @Nullable Hint hint;
        private final List<Target> held = new ArrayList<>();
        private volatile long finished = COMMITTING;
        private volatile boolean inDoubt;

        Hold(@Nullable Hint hint) {
            this.hint = hint;
        }

        synchronized void add(Target target) {
            count(1);
            held.add(target);
            targets.merge(target, new State(1, 1, NOT_PENDING, hint), State::plus);
        }

        synchronized void finish(long now) {
            finished = now;
            change(new State(0, -1, now, null));
        }

        synchronized void release() {
            if (hint == null) {
                long ended = Math.min(finished, clock.nanos());
                held.forEach(target -> puts.noteOwn(target.cache(), target.key(), ended));
            }
            change(new State(-1, finished == COMMITTING ? -1 : 0, NOT_PENDING, null));
            count(-held.size());
            held.clear();
            if (hint != null) {
                hint.released().complete(true);
            }
        }

        private void count(int more) {
            heldKeys.addAndGet(more);
            hintedKeys.addAndGet(hint == null ? 0 : more);
        }

        private void change(State change) {
            held.forEach(target -> targets.merge(target, change, State::plus));
        }
    }
}
