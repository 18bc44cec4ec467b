package io.freshet.values;

import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * A bounded pool of traversals, which are too costly to make per call or per virtual thread. Lock-free: a taker that
 * finds none makes one, and one given back to a full pool, or in a race for a place, is dropped.
 */
final class Traversals {

    /** Gives each place a cache line of its own. */
    private static final int SPACING = 32;

    private final int places = Integer.highestOneBit(Runtime.getRuntime().availableProcessors()) * 8;
    private final AtomicReferenceArray<Traversal> idle = new AtomicReferenceArray<>(places * SPACING);

    Traversal take() {
        for (int probe = 0; probe < places; probe++) {
            int index = index(probe);
            Traversal traversal = idle.getPlain(index) == null ? null : idle.getAndSet(index, null);
            if (traversal != null) {
                return traversal;
            }
        }
        return new Traversal();
    }

    void giveBack(Traversal traversal) {
        for (int probe = 0; probe < places; probe++) {
            int index = index(probe);
            if (idle.getPlain(index) == null) {
                idle.setRelease(index, traversal);
                return;
            }
        }
    }

    private int index(int probe) {
        return (((int) Thread.currentThread().getId() + probe) & (places - 1)) * SPACING;
    }
}
