package io.freshet.testing;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for something that must happen, however busy the machine is. */
public final class Await {
    private Await() {}

    /** Throws, naming what was expected, if the condition never holds. */
    public static void until(String expected, BooleanSupplier condition) {
        until(expected, Poll.PATIENCE, condition);
    }

    /** For what takes longer still. */
    public static void until(String expected, Duration patience, BooleanSupplier condition) {
        if (!Poll.until(patience, condition)) {
            throw new IllegalStateException("Waited " + patience.toSeconds() + " s in vain until " + expected);
        }
    }
}
