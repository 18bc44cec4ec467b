package io.freshet.spring.cache;

import io.freshet.node.LoadFrame;
import io.freshet.runtime.Futures;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;

/** How a method hands over its result: as it is, in a future, or in a publisher. */
abstract class Returns {
    /** The result, before an {@code Optional} is taken off. For a {@code Flux} it is a list. */
    final ResolvableType result;

    private final boolean optional;

    Returns(ResolvableType result) {
        this(result, result.toClass() == Optional.class);
    }

    /** Takes whether an {@code Optional} is taken off before the result is cached. */
    Returns(ResolvableType result, boolean optional) {
        this.result = result;
        this.optional = optional;
    }

    static Returns of(ResolvableType declared) {
        Class<?> raw = declared.toClass();
        if (raw == CompletableFuture.class || raw == CompletionStage.class) {
            return new FutureReturns(declared.getGeneric());
        }
        ReactiveAdapter adapter = ReactiveAdapterRegistry.getSharedInstance().getAdapter(raw);
        return adapter == null ? new PlainReturns(declared) : new ReactorReturns(adapter, declared.getGeneric());
    }

    /** The type of what is cached. */
    final ResolvableType valueType() {
        return optional ? result.getGeneric() : result;
    }

    final @Nullable Object valueOf(@Nullable Object result) {
        return optional && result instanceof Optional<?> wrapped ? wrapped.orElse(null) : result;
    }

    final @Nullable Object resultOf(@Nullable Object value) {
        return optional ? Optional.ofNullable(value) : value;
    }

    /** What {@code #result} is to {@code unless} and to a put. Spring unwraps only a directly returned {@code Optional}. */
    @Nullable
    Object exposed(@Nullable Object result) {
        return result;
    }

    abstract boolean isAsync();

    boolean isReactive() {
        return false;
    }

    /** A result, which may be null. */
    record Result(@Nullable Object get) {}

    /** Turns what the method returned into its result. */
    interface Await {
        CompletableFuture<Result> of(@Nullable Object returned, @Nullable LoadFrame frame);
    }

    /**
     * The circumstances of a read that the thread does not show.
     *
     * @param outer the load that makes it
     * @param seesOnlyCommitted false in a transaction that the node cannot follow
     */
    record Setting(@Nullable LoadFrame outer, Await await, boolean seesOnlyCommitted) {
        CompletableFuture<Result> bypass(Call call) {
            return Futures.attempt(() -> await.of(call.proceed(), outer));
        }
    }

    /** Yields a result from the caches, or by calling the method. */
    interface Read {
        CompletableFuture<Result> start(Setting setting);
    }

    /** Makes what the method returns from a read. */
    abstract @Nullable Object deliver(Read read);

    /** Makes what the method returns from what a method that writes returned, and ends its change in time. */
    abstract @Nullable Object settle(@Nullable Object returned, Writes.Running running);
}
