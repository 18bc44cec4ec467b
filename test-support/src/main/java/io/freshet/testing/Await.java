package io.freshet.testing;

import java.util.function.BooleanSupplier;

/** Waits for something that must happen, however busy the machine is. */
public final class Await {
    private Await() {}

    /** Throws, naming what was expected, if the condition never holds. */
    public static void until(String expected, BooleanSupplier condition) {
        if (!Poll.until(Poll.PATIENCE, condition)) {
            throw new IllegalStateException("Waited " + Poll.PATIENCE.toSeconds() + " s in vain until " + expected);
        }
    }
}
