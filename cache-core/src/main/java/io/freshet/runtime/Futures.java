package io.freshet.runtime;

import static java.util.concurrent.CompletableFuture.failedFuture;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Carries failures through chains of futures unchanged. */
public final class Futures {
    private Futures() {}

    /** Turns whatever the step throws into a failed future, from which {@link #join} throws the very same. */
    public static <T extends @Nullable Object> CompletableFuture<T> attempt(Step<T> step) {
        try {
            return step.start();
        } catch (Throwable e) {
            return failedFuture(new CompletionException(null, e));
        }
    }

    /** Something that yields a future, or throws. */
    public interface Step<T extends @Nullable Object> {
        CompletableFuture<T> start() throws Throwable;
    }

    /** Returns the result, or throws the failure itself, even a checked one. */
    public static <T extends @Nullable Object> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw Futures.<RuntimeException>unchecked(cause(e));
        }
    }

    /** Takes off the wrapper that a chain of futures adds. */
    public static Throwable cause(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <E extends Throwable> E unchecked(Throwable failure) throws E {
        throw (E) failure;
    }
}
