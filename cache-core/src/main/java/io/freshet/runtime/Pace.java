package io.freshet.runtime;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;

/**
 * How a caller waits. A read is written once, as a chain of futures: with {@link #BLOCKING} each is complete when it
 * is returned, so the whole chain runs on the caller's thread.
 */
public interface Pace {
    /** Blocks the calling thread. If that is interrupted, it throws. */
    Pace BLOCKING = (event, limitNanos) -> CompletableFuture.completedFuture(Waits.upTo(limitNanos, nanos -> {
        try {
            event.get(nanos, NANOSECONDS);
            return true;
        } catch (ExecutionException | CancellationException | TimeoutException e) {
            return event.isDone();
        }
    }));

    /** Tells whether the event was done, in any way, within the limit. The event is left as it is. */
    CompletableFuture<Boolean> until(CompletableFuture<?> event, long limitNanos);

    /** The same, for a pace that blocks. */
    default boolean await(CompletableFuture<?> event, long limitNanos) {
        return Futures.join(until(event, limitNanos));
    }

    default CompletableFuture<?> pause(long nanos) {
        return until(new CompletableFuture<>(), nanos);
    }

    /** Runs the step where this pace goes on after a wait. */
    default <T> CompletableFuture<T> start(Futures.Step<T> step) {
        return Futures.attempt(step);
    }

    /** Blocks nothing, and goes on in the executor, never on the thread that ended the wait. */
    static Pace resumingOn(Executor executor) {
        return new Pace() {
            @Override
            public CompletableFuture<Boolean> until(CompletableFuture<?> event, long limitNanos) {
                return event.handle((result, failure) -> true)
                        .completeOnTimeout(false, limitNanos, NANOSECONDS)
                        .thenApplyAsync(done -> done, executor);
            }

            @Override
            public <T> CompletableFuture<T> start(Futures.Step<T> step) {
                return CompletableFuture.allOf().thenComposeAsync(now -> Futures.attempt(step), executor);
            }
        };
    }
}
