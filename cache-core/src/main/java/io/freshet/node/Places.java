package io.freshet.node;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.runtime.Pace;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A fair semaphore whose waiters are futures. Thread-safe; no future is completed under its lock. */
@SuppressWarnings("CollectionUndefinedEquality") // A turn is equal only to itself.
final class Places {
    private static final int MAX_WAITING = 100_000;

    private final Set<CompletableFuture<Boolean>> waiting = new LinkedHashSet<>();
    private int free;

    Places(int count) {
        free = count;
    }

    /** Tells whether a place was taken within the limit. */
    CompletableFuture<Boolean> take(Pace pace, long limitNanos) {
        CompletableFuture<Boolean> turn = new CompletableFuture<>();
        synchronized (this) {
            if (free > 0) {
                free--;
                return completedFuture(true);
            }
            if (waiting.size() == MAX_WAITING) {
                return completedFuture(false);
            }
            waiting.add(turn);
        }
        try {
            return pace.until(turn, limitNanos).thenApply(inTime -> !leave(turn));
        } catch (RuntimeException e) {
            if (!leave(turn)) {
                give();
            }
            throw e;
        }
    }

    /** Takes a place only if more than that many are free. */
    synchronized boolean takeLeaving(int spare) {
        if (free <= spare) {
            return false;
        }
        free--;
        return true;
    }

    /** Returns false if the waiter has already been given a place. */
    private synchronized boolean leave(CompletableFuture<Boolean> turn) {
        return waiting.remove(turn);
    }

    void give() {
        CompletableFuture<Boolean> next;
        synchronized (this) {
            if (waiting.isEmpty()) {
                free++;
                return;
            }
            next = waiting.iterator().next();
            waiting.remove(next);
        }
        next.complete(true);
    }

    synchronized int free() {
        return free;
    }
}
