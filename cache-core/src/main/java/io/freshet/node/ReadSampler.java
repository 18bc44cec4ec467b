package io.freshet.node;

import java.time.Duration;

/**
 * Picks the reads of one cache that are counted: all of them while they are few, and never many more than 10,000 in a
 * second. So the readers of a busy cache seldom write to shared memory.
 *
 * <p>Thread-safe without a lock. A lost update only changes for a moment how many are picked, and each picked read
 * counts for as many as it stands for.
 */
final class ReadSampler {
    private static final int SAMPLES_PER_WINDOW = 1000;
    private static final long WINDOW = Duration.ofMillis(100).toNanos();
    private static final int MOST_STEP = 1 << 16;

    private int step = 1;
    private int samples;
    private long windowStart;

    /** The clock's reading stands in for a random number. Allocates nothing. */
    void count(Copy<?> copy, long now) {
        int reads = step;
        if (((int) ((now * 0x9E3779B97F4A7C15L) >>> 38) & (reads - 1)) == 0) {
            copy.addReads(reads, now);
            adjust(reads, now);
        }
    }

    private void adjust(int current, long now) {
        boolean many = ++samples >= SAMPLES_PER_WINDOW;
        long elapsed = now - windowStart;
        if (many || elapsed > WINDOW) {
            double wanted = 2.0 * current * samples / SAMPLES_PER_WINDOW * WINDOW / Math.max(elapsed, WINDOW / 2);
            step = Integer.highestOneBit((int) Math.max(1, Math.min(wanted, MOST_STEP)));
            samples = 0;
            windowStart = now;
        }
    }
}
