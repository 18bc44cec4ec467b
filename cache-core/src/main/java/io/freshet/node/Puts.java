package io.freshet.node;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.log.OutboxRow;
import io.freshet.runtime.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a put's value only if no write to its key, other than those this node had finished before, comes between its
 * stamp and its own round. From its commit until that round, readers find it here; then it moves into the levels.
 *
 * <p>Thread-safe, under one lock. A put is checked against the past when it is opened, and dropped by any later write.
 * Such a write tells this class before it evicts, so a put that moves at that moment is dropped or evicted.
 */
final class Puts {
    private static final long MAX_BYTES = 64L * 1024 * 1024;

    private static final long ABANDONED_AFTER = Duration.ofMinutes(10).toNanos();

    /** Stands for a clear. No key's text holds a line feed. */
    private static final String ALL_KEYS = "\n";

    private final Clock clock;
    private final Lock lock = new ReentrantLock();
    private final Map<String, Map<String, Put<?>>> open = new HashMap<>();
    private final Map<String, Map<String, Put<?>>> committed = new ConcurrentHashMap<>();
    private final Map<Long, Set<Put<?>>> byWrite = new HashMap<>();

    // These hold times, not versions.
    private final InvalidationSlots ownFinished;
    private final InvalidationSlots foreignNoted;

    private volatile long lastGap = Clock.NEVER;
    private long bytes;

    Puts(Clock clock, int slotBits) {
        this.clock = clock;
        ownFinished = new InvalidationSlots(slotBits);
        foreignNoted = new InvalidationSlots(slotBits);
    }

    private void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    /** Takes the put in, unless its key was written since its stamp. */
    void open(Put<?> put, PendingWrites pending) {
        locked(() -> {
            if (pending.until(put.cache, put.key) < put.stamp.started
                    && isUnwrittenSince(put.cache, put.key, put.stamp)) {
                dropAll(put.cache, List.of(put.key), any -> false);
                open.computeIfAbsent(put.cache, cache -> new HashMap<>()).put(put.key, put);
            }
        });
    }

    /** Whether data read after the stamp reflects every write to the key that is applied and not pending. Takes no lock. */
    boolean isUnwrittenSince(String cache, String key, Stamp stamp) {
        return last(ownFinished, cache, key) < stamp.started
                && Math.max(lastGap, last(foreignNoted, cache, key)) < stamp.settled;
    }

    /** No earlier than the end of this node's last write to the key that has stopped pending. Takes no lock. */
    long lastOwnWrite(String cache, String key) {
        return last(ownFinished, cache, key);
    }

    private static long last(InvalidationSlots times, String cache, String key) {
        return Math.max(times.lastInvalidated(cache, key), times.lastInvalidated(cache, ALL_KEYS));
    }

    /** An own write is about to commit the row. It drops every put of those keys but the ones that it carries. */
    void holding(OutboxRow row, Set<Put<?>> carried) {
        locked(() -> {
            dropAll(row.cache(), row.keys(), carried::contains);
            for (Put<?> put : carried) {
                if (put.cache.equals(row.cache()) && isOpen(put)) {
                    forgetWrite(put);
                    put.writeId = row.writeId();
                    put.carriedBy.add(row.writeId());
                    put.arrived = false;
                    byWrite.computeIfAbsent(row.writeId(), id -> new LinkedHashSet<>())
                            .add(put);
                }
            }
        });
    }

    /** Call before an own write stops pending. */
    void noteOwn(String cache, @Nullable String key, long finished) {
        locked(() -> ownFinished.note(cache, key == null ? ALL_KEYS : key, finished));
    }

    /** Call before the row's keys are evicted. */
    void noteForeign(OutboxRow row) {
        locked(() -> note(row, put -> false));
    }

    /** The same for an own write that must count as another's, except for the puts that it has carried. */
    void noteOvertaken(OutboxRow row) {
        locked(() -> note(row, put -> put.carriedBy.contains(row.writeId())));
    }

    private void note(OutboxRow row, Predicate<Put<?>> spared) {
        long now = clock.nanos();
        requireNonNullElse(row.keys(), List.of(ALL_KEYS)).forEach(key -> foreignNoted.note(row.cache(), key, now));
        dropAll(row.cache(), row.keys(), spared);
    }

    void noteGap() {
        locked(() -> {
            lastGap = clock.nanos();
            open.keySet().forEach(cache -> dropAll(cache, null, put -> false));
        });
    }

    /** The put's last write has committed. */
    void commit(Put<?> put) {
        locked(() -> {
            if (!isOpen(put) || put.weight() == 0 || bytes + put.weight() > MAX_BYTES) {
                drop(put);
            } else if (put.arrived) {
                move(put);
            } else {
                put.committedAt = clock.nanos();
                put.countedBytes = put.weight();
                bytes += put.countedBytes;
                committed
                        .computeIfAbsent(put.cache, cache -> new ConcurrentHashMap<>())
                        .put(put.key, put);
            }
        });
    }

    /** An own write's round has been applied, and it no longer pends. */
    void arrived(long writeId) {
        locked(() -> List.copyOf(byWrite.getOrDefault(writeId, Set.of())).forEach(put -> {
            put.arrived = true;
            if (put.countedBytes > 0) {
                move(put);
            }
        }));
    }

    private void move(Put<?> put) {
        try {
            put.store();
        } finally {
            drop(put);
        }
    }

    /** Takes no lock. */
    @Nullable
    Put<?> committed(String cache, String key) {
        return committed.getOrDefault(cache, Map.of()).get(key);
    }

    /** Drops the puts that committed before the given time, since their writes have stopped pending. */
    void expire(long before) {
        locked(() -> open.values().stream()
                .flatMap(puts -> puts.values().stream())
                .filter(put -> put.committedAt < before || put.stamp.started < before - ABANDONED_AFTER)
                .toList()
                .forEach(this::drop));
    }

    void drop(Put<?> put) {
        locked(() -> {
            if (isOpen(put)) {
                requireNonNull(open.get(put.cache)).remove(put.key);
                forgetWrite(put);
                if (put.countedBytes > 0) {
                    requireNonNull(committed.get(put.cache)).remove(put.key);
                    bytes -= put.countedBytes;
                }
            }
        });
    }

    private void dropAll(String cache, @Nullable Collection<String> keys, Predicate<Put<?>> except) {
        Map<String, Put<?>> puts = open.getOrDefault(cache, Map.of());
        if (!puts.isEmpty()) {
            for (String key : keys == null ? List.copyOf(puts.keySet()) : keys) {
                Put<?> put = puts.get(key);
                if (put != null && !except.test(put)) {
                    drop(put);
                }
            }
        }
    }

    private boolean isOpen(Put<?> put) {
        return put.equals(open.getOrDefault(put.cache, Map.of()).get(put.key));
    }

    private void forgetWrite(Put<?> put) {
        Set<Put<?>> ofWrite = byWrite.get(put.writeId);
        if (ofWrite != null && ofWrite.remove(put) && ofWrite.isEmpty()) {
            byWrite.remove(put.writeId);
        }
    }
}
