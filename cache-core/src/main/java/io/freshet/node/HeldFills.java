package io.freshet.node;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;

/**
 * Fills of keys that are pending. Every node would refuse such an entry once the write's round had come, so the fill
 * waits for that round, and keeps the key's lock meanwhile. That leaves one load in the cluster for each write.
 *
 * <p>Thread-safe. Each fill is taken out of the queue before it is tried.
 */
final class HeldFills {
    private static final int MAX_BYTES = 16 * 1024 * 1024;

    /** So that a round has at most some thousands to try. */
    private static final int LEAST_BYTES = 4096;

    /** A fill that can wait. */
    interface Attempt {
        /** Returns whether it is over, as it must be if it may not wait. */
        boolean run(boolean mayWait);
    }

    private record Held(int bytes, Attempt attempt) {}

    private final Queue<Held> held = new ConcurrentLinkedQueue<>();
    private final Semaphore room = new Semaphore(MAX_BYTES);

    /** Returns whether there was room. */
    boolean add(int bytes, Attempt attempt) {
        Held fill = new Held(Math.max(bytes, LEAST_BYTES), attempt);
        return room.tryAcquire(fill.bytes()) && held.add(fill);
    }

    void retry(boolean mayWait) {
        for (int left = held.size(); left > 0; left--) {
            Held next = held.poll();
            if (next == null) {
                return;
            }
            if (next.attempt().run(mayWait)) {
                room.release(next.bytes());
            } else {
                held.add(next);
            }
        }
    }
}
