package io.freshet.spring.cache;

import io.freshet.FreshetException;
import io.freshet.runtime.Futures;
import io.freshet.spring.cache.Returns.Result;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.scheduler.Schedulers;

/**
 * Fails a method's load on one of Freshet's threads unless its keys and caches are there what they were for its caller.
 * The caller may have changed an argument since, or the thread may lack its tenant. Thread-safe.
 */
final class KeyCheck {
    private static final Logger LOG = LoggerFactory.getLogger(KeyCheck.class);

    private final TaskDecorators context;
    private final AtomicBoolean warned = new AtomicBoolean();

    KeyCheck(TaskDecorators context) {
        this.context = context;
    }

    /**
     * Checks before the load, and after the fills are made, since their tags may use the arguments too.
     *
     * @param unchanged is given the call as it stands now
     */
    <T> CompletableFuture<T> around(
            Call call, Predicate<Call> unchanged, Futures.Step<Result> load, Function<Result, T> toFills)
            throws Throwable {
        check(call, unchanged);
        CompletableFuture<Result> loading = load.start();
        Function<Result, T> finish = result -> {
            T fills = toFills.apply(result);
            check(call, unchanged);
            return fills;
        };
        if (loading.isDone()) {
            return loading.thenApply(finish);
        }
        // The thread that ends the load lacks this one's context, and a decorator might wipe out its own.
        CompletableFuture<Result> resumed = new CompletableFuture<>();
        CompletableFuture<T> finished = resumed.thenApply(finish);
        Runnable resume = context.apply(() -> resumed.complete(loading.join()));
        return loading.thenRunAsync(resume, Schedulers.boundedElastic()::schedule)
                .thenCompose(ran -> finished);
    }

    private void check(Call call, Predicate<Call> unchanged) {
        boolean same;
        try {
            same = unchanged.test(call.afresh());
        } catch (RuntimeException e) {
            throw changed(call, e);
        }
        if (!same) {
            throw changed(call, null);
        }
    }

    private FreshetException changed(Call call, @Nullable RuntimeException cause) {
        String message = "The key or cache of " + call.method.method + " is not the same on the thread that loads it, "
                + "so its result is not used. Under refresh-ahead, serve-expired, load-timeout or audit, leave its "
                + "arguments unchanged, and declare a TaskDecorator bean for the thread-locals that it depends on.";
        // Nobody sees the failure of a refresh.
        if (warned.compareAndSet(false, true)) {
            LOG.warn(message);
        }
        return cause == null ? new FreshetException(message) : new FreshetException(message, cause);
    }
}
