package io.freshet.kafka;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

/** Notices when the wall clock is set back. For one thread. */
final class WallClockWatch {
    private static final long LEAST_STEP_MILLIS = 1000;

    private long greatestLead = lead();

    /** Whether it has been since the last time that this said so. */
    boolean wasSetBack() {
        long lead = lead();
        boolean setBack = lead < greatestLead - LEAST_STEP_MILLIS;
        greatestLead = setBack ? lead : Math.max(greatestLead, lead);
        return setBack;
    }

    private static long lead() {
        return System.currentTimeMillis() - NANOSECONDS.toMillis(System.nanoTime());
    }
}
