package io.freshet.simulation;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A thread that runs only while it has the baton. Handing that over orders all memory between strands. */
final class Strand {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Thread thread;
    private volatile boolean baton;

    /** The calling thread. */
    Strand() {
        thread = Thread.currentThread();
    }

    /** A new thread, which does the work each time that it gets the baton. It ends once the work returns false. */
    Strand(BooleanSupplier work) {
        thread = new Thread(
                () -> {
                    do {
                        awaitBaton();
                    } while (work.getAsBoolean());
                },
                "strand");
        thread.setDaemon(true);
        thread.start();
    }

    void giveBaton() {
        baton = true;
        LockSupport.unpark(thread);
    }

    /** Throws if the other strand keeps it for minutes, as when the product blocks on a lock that a paused job holds. */
    void awaitBatonFrom(Supplier<Strand> other, String work) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!baton) {
            if (System.nanoTime() > deadline) {
                IllegalStateException stuck = new IllegalStateException(work + " is stuck here");
                stuck.setStackTrace(other.get().thread.getStackTrace());
                throw stuck;
            }
            LockSupport.parkNanos(this, PATIENCE.toNanos());
        }
        baton = false;
    }

    void awaitBaton() {
        while (!baton) {
            LockSupport.park(this);
        }
        baton = false;
    }
}
