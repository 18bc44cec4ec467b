package io.freshet.clustertests;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Lets a scenario's clients ease off. Under their full load, a busy machine would take minutes to start a JVM.
 *
 * <p>Thread-safe.
 */
final class Pace {
    private static final int EASED_ONE_IN = 8;

    private volatile boolean eased;

    Loop loop(Duration period, Runnable step) {
        return new Loop(period, () -> {
            if (!eased || ThreadLocalRandom.current().nextInt(EASED_ONE_IN) == 0) {
                step.run();
            }
        });
    }

    void easeOffDuring(Runnable wait) {
        eased = true;
        try {
            wait.run();
        } finally {
            eased = false;
        }
    }
}
