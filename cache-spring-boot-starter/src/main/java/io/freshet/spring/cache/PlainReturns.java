package io.freshet.spring.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.Read;
import io.freshet.runtime.Futures;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** A method whose result is there when it returns. */
final class PlainReturns extends Returns {
    private static final Setting SETTING =
            new Setting(null, (returned, frame) -> completedFuture(new Result(returned)), true);

    PlainReturns(ResolvableType result) {
        super(result);
    }

    @Override
    @Nullable
    Object exposed(@Nullable Object result) {
        return valueOf(result);
    }

    @Override
    boolean isAsync() {
        return false;
    }

    @Override
    @Nullable
    Object deliver(Read read) {
        return Futures.join(read.start(SETTING)).get();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The caller gets it.
    @Nullable
    Object settle(@Nullable Object returned, Writes.Running running) {
        if (returned instanceof CompletableFuture<?>) {
            // Declared as Object or Future, but its work still ends later.
            return new FutureReturns(ResolvableType.NONE).settle(returned, running);
        }
        Futures.join(running.returned(returned, false));
        return returned;
    }
}
