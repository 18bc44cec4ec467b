package io.freshet.node;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Copies that were loaded in read-write transactions. Each waits until the node is fresh as of its commit, by when
 * the transaction's own invalidations have been applied and can refuse it.
 *
 * <p>Any thread adds; one drains. Dropping a copy only costs a load.
 */
final class DeferredStores {

    static final long MAX_BYTES = 32L * 1024 * 1024;

    private record Commit(long finished, long bytes, List<Runnable> stores) {}

    private final Queue<Commit> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicLong bytes = new AtomicLong();

    void add(long finished, long addedBytes, List<Runnable> stores) {
        if (bytes.addAndGet(addedBytes) <= MAX_BYTES) {
            waiting.add(new Commit(finished, addedBytes, stores));
        } else {
            bytes.addAndGet(-addedBytes);
        }
    }

    /** Stores what the node's freshness covers, and drops what committed before {@code tooOld}. */
    void drain(long freshAsOf, long tooOld) {
        for (Commit next = waiting.peek();
                next != null && next.finished() < Math.max(freshAsOf, tooOld);
                next = waiting.peek()) {
            waiting.remove();
            bytes.addAndGet(-next.bytes());
            if (next.finished() < freshAsOf) {
                next.stores().forEach(Runnable::run);
            }
        }
    }
}
