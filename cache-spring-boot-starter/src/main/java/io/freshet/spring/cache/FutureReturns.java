package io.freshet.spring.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.Read;
import io.freshet.runtime.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** A method that returns a {@code CompletableFuture}. Each caller gets its own, so none can cancel another's. */
final class FutureReturns extends Returns {
    private static final Setting SETTING = new Setting(null, (returned, frame) -> resultOfStage(returned), true);

    FutureReturns(ResolvableType result) {
        super(result);
    }

    @Override
    boolean isAsync() {
        return true;
    }

    private static CompletableFuture<Result> resultOfStage(@Nullable Object returned) {
        return returned == null
                ? completedFuture(new Result(null))
                : ((CompletionStage<?>) returned).thenApply(Result::new).toCompletableFuture();
    }

    @Override
    CompletableFuture<?> deliver(Read read) {
        return read.start(SETTING).<@Nullable Object>thenApply(Result::get);
    }

    @Override
    CompletableFuture<?> settle(@Nullable Object returned, Writes.Running running) {
        CompletableFuture<Result> result = resultOfStage(returned);
        if (!result.isDone()) {
            running.outlivesCall();
        }
        return result.exceptionallyCompose(failure -> running.threw(Futures.cause(failure), true))
                .thenCompose(done -> running.returned(done.get(), true).thenApply(write -> done))
                .<@Nullable Object>thenApply(Result::get)
                // Cancelling the caller's future must not skip the steps above.
                .copy();
    }
}
