package io.freshet.runtime;

/** A monotonic clock. Readings are never negative, so they compare with {@code <}. */
public interface Clock {

    /** Earlier than every reading, and safe to subtract from one. */
    long NEVER = Long.MIN_VALUE / 2;

    long nanos();

    static Clock system() {
        long origin = System.nanoTime();
        return () -> System.nanoTime() - origin;
    }
}
