package io.freshet.testing;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for a condition. */
final class Poll {
    /** For starts and stops, generous because build machines are busy. */
    static final Duration PATIENCE = Duration.ofSeconds(90);

    private Poll() {}

    /** Returns false if the time ran out. */
    static boolean until(Duration timeout, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > timeout.toNanos()) {
                return false;
            }
            Unchecked.run(() -> Thread.sleep(20));
        }
        return true;
    }
}
