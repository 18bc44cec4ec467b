package io.freshet.runtime;

import io.freshet.FreshetException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;

/** Logs the start and the end of a run of failures, and nothing in between. Thread-safe. */
public final class Outage {

    private final Logger log;
    private final String activity;
    private final AtomicBoolean failing = new AtomicBoolean();

    public Outage(Logger log, String activity) {
        this.log = log;
        this.activity = activity;
    }

    public void failed(Throwable failure) {
        // An interrupt is a shutdown, not a fault.
        if (!Thread.currentThread().isInterrupted() && failing.compareAndSet(false, true)) {
            log.warn(
                    "{} fails and will be retried: {}",
                    activity,
                    rootCause(failure).toString());
            log.debug("The failure in full", failure);
        }
    }

    /** For a failure in the application's code, whose message may quote a key or a value. */
    public void failedInApplication(Throwable failure) {
        failed(new FreshetException(rootCause(failure).getClass().getName() + " was thrown"));
        log.debug("The application's failure in full", failure);
    }

    public static Throwable rootCause(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return cause;
    }

    public void succeeded() {
        if (failing.get() && failing.compareAndSet(true, false)) {
            log.info("{} works again", activity);
        }
    }
}
