package io.freshet.node;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.runtime.Pace;
import io.freshet.shared.Entry;
import io.freshet.shared.LockRequest;
import io.freshet.shared.LockState;
import io.freshet.shared.Mark;
import io.freshet.shared.SharedEntries;
import io.freshet.shared.Shelf;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/** Never deletes anything, like a Redis that misses every sweep. */
final class FakeRedis implements SharedEntries {
    final Map<String, Entry> entries = new ConcurrentHashMap<>();
    final Map<String, Entry> receipts = new ConcurrentHashMap<>();
    final Map<String, LockState> locks = new ConcurrentHashMap<>();
    final AtomicInteger reads = new AtomicInteger();
    final AtomicInteger extensions = new AtomicInteger();
    volatile Mark mark;
    volatile Runnable afterRead = () -> {};
    volatile Runnable onHit = () -> {};

    private final Map<String, Long> filledAt = new ConcurrentHashMap<>();
    private final LongSupplier nanos;

    FakeRedis(LongSupplier nanos) {
        this.nanos = nanos;
    }

    private static String name(Shelf shelf, String key) {
        return shelf.logId() + shelf.cache() + key;
    }

    private long millis() {
        return NANOSECONDS.toMillis(nanos.getAsLong());
    }

    private Entry aged(String name) {
        Entry entry = entries.get(name);
        if (entry == null) {
            return receipts.get(name);
        }
        long age = millis() - filledAt.getOrDefault(name, 0L);
        return new Entry(
                entry.asOf(),
                entry.fingerprint(),
                entry.ttlMillis() - age,
                entry.maxTtlMillis() - age,
                entry.tags(),
                entry.content());
    }

    @Override
    public CompletableFuture<Map<String, Found>> read(Shelf shelf, List<String> keys, LockRequest request, Pace pace) {
        reads.incrementAndGet();
        Map<String, Found> found = new HashMap<>();
        for (String key : keys) {
            Entry entry = aged(name(shelf, key));
            if (entry != null) {
                onHit.run();
            }
            LockState lock = LockState.UNTRIED;
            if (request != null && (request.always() || entry == null)) {
                lock = requireNonNullElse(locks.putIfAbsent(key, LockState.OURS), LockState.TAKEN);
            }
            found.put(key, new Found(entry, mark, lock));
        }
        afterRead.run();
        return completedFuture(found);
    }

    @Override
    public void fill(Shelf shelf, String key, Entry entry) {
        filledAt.put(name(shelf, key), millis());
        entries.put(name(shelf, key), entry);
        unlock(shelf, key, 0);
    }

    @Override
    public void keep(Shelf shelf, String key, Entry entry, long leastAsOf) {
        receipts.merge(name(shelf, key), entry, (old, later) -> old.asOf() >= leastAsOf ? old : later);
    }

    @Override
    public void unlock(Shelf shelf, String key, long uselessMillis) {
        if (locks.remove(key, LockState.OURS) && uselessMillis > 0) {
            locks.put(key, LockState.NONE);
        }
    }

    @Override
    public CompletableFuture<Long> extend(Shelf shelf, String key, long ttlMillis) {
        extensions.incrementAndGet();
        Entry entry = aged(name(shelf, key));
        if (entry == null || entry.ttlMillis() <= 0) {
            return completedFuture(0L);
        }
        long granted = Math.min(ttlMillis, entry.maxTtlMillis());
        fill(
                shelf,
                key,
                new Entry(
                        entry.asOf(),
                        entry.fingerprint(),
                        granted,
                        entry.maxTtlMillis(),
                        entry.tags(),
                        entry.content()));
        return completedFuture(granted);
    }
}
