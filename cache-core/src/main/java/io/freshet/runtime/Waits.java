package io.freshet.runtime;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.FreshetException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/** Bounded waits that fail unchecked and keep the thread's interrupt. */
public final class Waits {

    private Waits() {}

    /** A timed wait in the manner of {@code tryLock}. */
    public interface Timed {
        boolean await(long nanos) throws InterruptedException;
    }

    /** Returns whether the wait succeeded in time. */
    public static boolean upTo(long nanos, Timed wait) {
        try {
            return wait.await(nanos);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    /** Returns the future's result, or throws with its failure or the timeout as the cause. */
    public static <T> T result(Future<T> future, Duration limit, String action) {
        try {
            return future.get(limit.toNanos(), NANOSECONDS);
        } catch (InterruptedException e) {
            throw interrupted(e);
        } catch (ExecutionException e) {
            throw new FreshetException("Could not " + action, e.getCause());
        } catch (TimeoutException e) {
            throw new FreshetException(
                    "Could not " + action, new TimeoutException("No answer in " + limit.toMillis() + " ms"));
        }
    }

    private static FreshetException interrupted(InterruptedException e) {
        Thread.currentThread().interrupt();
        return new FreshetException("Interrupted while waiting", e);
    }
}
