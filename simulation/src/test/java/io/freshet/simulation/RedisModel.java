package io.freshet.simulation;

import io.freshet.shared.Entry;
import io.freshet.shared.LockRequest;
import io.freshet.shared.LockState;
import io.freshet.shared.Mark;
import io.freshet.shared.SharedEntries.Found;
import io.freshet.shared.Shelf;
import io.freshet.shared.Sweep;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** What Freshet's scripts do in Redis, in two buckets. Each bucket may lose keys, or go back to an earlier state. */
final class RedisModel {
    static final int BUCKETS = 2;

    private record Name(long logId, String cache, String key) {}

    private record Stored(Entry entry, long storedAt, long lingerMillis) {}

    /** With no holder, waiting for it is useless. */
    private record Lock(Object holder, long asOf, long until) {}

    /** Entries and marks replicate, and so roll back, together. */
    static final class Bucket {
        private final Map<Name, Stored> entries = new LinkedHashMap<>();
        private final Map<Long, Mark> marks = new HashMap<>();
        private final Map<Name, Lock> locks = new HashMap<>();

        Bucket copy() {
            Bucket copy = new Bucket();
            copy.entries.putAll(entries);
            copy.marks.putAll(marks);
            copy.locks.putAll(locks);
            return copy;
        }

        void evict(BooleanSupplier chosen) {
            entries.values().removeIf(entry -> chosen.getAsBoolean());
            if (chosen.getAsBoolean()) {
                marks.clear();
            }
        }
    }

    final Bucket[] buckets = new Bucket[BUCKETS];

    private final LongSupplier millis;
    private final Consumer<Rare> observer;

    RedisModel(LongSupplier millis, Consumer<Rare> observer) {
        this.millis = millis;
        this.observer = observer;
        Arrays.setAll(buckets, each -> new Bucket());
    }

    private Bucket bucket(String key) {
        return buckets[Math.floorMod(key.hashCode(), BUCKETS)];
    }

    private static Name name(Shelf shelf, String key) {
        return new Name(shelf.logId(), shelf.cache(), key);
    }

    /** With the life that it has left. */
    private Entry entry(Shelf shelf, String key) {
        Stored stored = bucket(key).entries.get(name(shelf, key));
        if (stored == null) {
            return null;
        }
        long age = millis.getAsLong() - stored.storedAt();
        Entry entry = stored.entry();
        return age >= entry.ttlMillis() + stored.lingerMillis()
                ? null
                : living(entry, entry.ttlMillis() - age, entry.maxTtlMillis() - age);
    }

    private static Entry living(Entry entry, long ttlMillis, long maxTtlMillis) {
        return new Entry(entry.asOf(), entry.fingerprint(), ttlMillis, maxTtlMillis, entry.tags(), entry.content());
    }

    private void store(Shelf shelf, String key, Entry entry) {
        bucket(key).entries.put(name(shelf, key), new Stored(entry, millis.getAsLong(), shelf.lingerMillis()));
    }

    Found read(Object reader, Shelf shelf, String key, LockRequest request, long lastInvalidated) {
        Entry entry = entry(shelf, key);
        boolean wanted = request != null
                && (request.always() || entry == null || entry.asOf() < lastInvalidated || entry.ttlMillis() <= 0);
        return new Found(
                entry,
                bucket(key).marks.get(shelf.logId()),
                wanted ? lock(reader, shelf, key, request, lastInvalidated) : LockState.UNTRIED);
    }

    private LockState lock(Object reader, Shelf shelf, String key, LockRequest request, long lastInvalidated) {
        long now = millis.getAsLong();
        Lock lock = bucket(key).locks.get(name(shelf, key));
        if (lock != null && lock.until() > now && lock.holder() == null) {
            return LockState.NONE;
        }
        if (lock != null && lock.until() > now && lock.asOf() >= lastInvalidated) {
            return reader.equals(lock.holder()) ? LockState.OURS : LockState.THEIRS;
        }
        bucket(key).locks.put(name(shelf, key), new Lock(reader, request.asOf(), now + request.leaseMillis()));
        return LockState.TAKEN;
    }

    void unlock(Object holder, Shelf shelf, String key, long uselessMillis) {
        long now = millis.getAsLong();
        bucket(key)
                .locks
                .computeIfPresent(
                        name(shelf, key),
                        (same, lock) -> holder.equals(lock.holder()) && lock.until() > now
                                ? new Lock(null, 0, now + uselessMillis)
                                : lock);
    }

    void fill(Shelf shelf, String key, Entry entry) {
        Mark mark = bucket(key).marks.get(shelf.logId());
        if (mark != null && entry.asOf() < mark.through()) {
            observer.accept(Rare.FILL_REFUSED_BY_A_MARK);
        } else {
            store(shelf, key, entry);
        }
    }

    void keep(Shelf shelf, String key, Entry entry, long leastAsOf) {
        Mark mark = bucket(key).marks.get(shelf.logId());
        Entry old = entry(shelf, key);
        if (old == null || old.asOf() < Math.max(mark == null ? 0 : mark.since(), leastAsOf)) {
            fill(shelf, key, entry);
        } else if (old.ttlMillis() < entry.ttlMillis()) {
            store(shelf, key, living(old, entry.ttlMillis(), entry.maxTtlMillis()));
        }
    }

    long extend(Shelf shelf, String key, long ttlMillis) {
        Entry entry = entry(shelf, key);
        if (entry == null || entry.ttlMillis() <= 0) {
            return 0;
        }
        long granted = Math.max(entry.ttlMillis(), Math.min(ttlMillis, entry.maxTtlMillis()));
        store(shelf, key, living(entry, granted, entry.maxTtlMillis()));
        return granted;
    }

    /** Returns the mark's {@code through} afterwards. */
    long sweep(int index, Sweep sweep, boolean restartBehind) {
        Bucket bucket = buckets[index];
        Mark mark = bucket.marks.get(sweep.logId());
        boolean behind = mark != null && sweep.from() > mark.through();
        if (mark != null && (sweep.to() <= mark.through() || (behind && !restartBehind))) {
            return mark.through();
        }
        if (behind) {
            observer.accept(Rare.MARK_STARTED_AGAIN);
        }
        sweep.keys()
                .forEach((cache, keys) -> keys.forEach((key, version) -> bucket.entries.computeIfPresent(
                        new Name(sweep.logId(), cache, key),
                        (same, stored) -> stored.entry().asOf() < version ? null : stored)));
        bucket.marks.put(sweep.logId(), new Mark(mark == null || behind ? sweep.to() : mark.since(), sweep.to()));
        return sweep.to();
    }

    void forget(long logId) {
        Arrays.stream(buckets).forEach(bucket -> bucket.marks.remove(logId));
    }
}
