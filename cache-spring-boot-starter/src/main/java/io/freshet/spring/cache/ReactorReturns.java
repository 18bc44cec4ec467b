package io.freshet.spring.cache;

import static java.util.Objects.requireNonNull;

import io.freshet.Read;
import io.freshet.node.Binding;
import io.freshet.node.LoadFrame;
import io.freshet.node.Visit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ResolvableType;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.ContextView;

/**
 * A method that returns a {@code Mono}, a {@code Flux} or their like. The caches are used at each subscription.
 *
 * <p>A reactive transaction cannot write to the outbox. So nothing read or put in one is kept, and what is invalidated
 * in one is invalidated again when it ends.
 */
final class ReactorReturns extends Returns {
    private static final Duration WORK_AFTER_CANCEL = Duration.ofMinutes(1);

    private final ReactiveAdapter adapter;

    ReactorReturns(ReactiveAdapter adapter, ResolvableType element) {
        // An Optional stays on, or an empty one would look like an empty Mono.
        super(adapter.isMultiValue() ? ResolvableType.forClassWithGenerics(List.class, element) : element, false);
        this.adapter = adapter;
    }

    @Override
    boolean isAsync() {
        return true;
    }

    @Override
    boolean isReactive() {
        return true;
    }

    @Override
    Object deliver(Read read) {
        return emit(Mono.deferContextual(context -> {
            // Tells cached methods further in that they are nested, on whichever thread they run.
            Await await = (returned, frame) -> gather(adapter.toPublisher(returned))
                    .contextWrite(inner -> frame == null
                            ? inner.putAll(context)
                            : inner.putAll(context).put(LoadFrame.class, frame))
                    .toFuture()
                    .thenApply(Objects::requireNonNull);
            LoadFrame outer = context.<LoadFrame>getOrEmpty(LoadFrame.class).orElse(null);
            // Other readers may share the load, so a subscriber that leaves does not cancel it.
            Setting setting = new Setting(outer, await, transaction(context).isEmpty());
            return outer == null && context.hasKey(Visit.class)
                    ? readFor(context.get(Visit.class), read, setting)
                    : Mono.fromFuture(read.start(setting), true);
        }));
    }

    /** A visit needs a thread that may block. A request has one only while its node is behind. */
    private static Mono<Result> readFor(Visit visit, Read read, Setting setting) {
        return Mono.defer(() -> {
                    try (Binding reading = visit.bind()) {
                        return Mono.fromFuture(read.start(setting), true);
                    }
                })
                .subscribeOn(Schedulers.boundedElastic());
    }

    private Mono<Result> gather(Publisher<Object> source) {
        return adapter.isMultiValue()
                ? Flux.from(source).collectList().map(Result::new)
                : Mono.from(source).map(Result::new).defaultIfEmpty(new Result(null));
    }

    private Object emit(Mono<Result> result) {
        return requireNonNull(adapter.fromPublisher(
                adapter.isMultiValue()
                        ? result.flatMapIterable(all -> all.get() instanceof List<?> list ? list : List.of())
                        : result.flatMap(one -> Mono.justOrEmpty(one.get()))));
    }

    @Override
    Object settle(@Nullable Object returned, Writes.Running eager) {
        eager.outlivesCall();
        Publisher<Object> source = adapter.toPublisher(returned);
        AtomicBoolean first = new AtomicBoolean(true);
        Flux<Object> settled = Flux.deferContextual(context -> {
            Writes.Running running = first.getAndSet(false) ? eager : eager.again();
            running.outlivesCall();
            transaction(context).ifPresent(transaction -> repeatAfter(transaction, running));
            Flux<Object> bound = Flux.from(subscriber -> {
                try (Binding subscribing = running.bind()) {
                    source.subscribe(subscriber);
                }
            });
            Flux<Object> work = settle(
                            bound.onErrorResume(failure -> Mono.fromFuture(running.threw(failure, true), true)),
                            running)
                    .doOnCancel(running::cancelled);
            return adapter.isMultiValue() || transaction(context).isPresent() ? work : outlivingCancel(work, context);
        });
        return requireNonNull(adapter.fromPublisher(adapter.isMultiValue() ? settled : settled.singleOrEmpty()));
    }

    /** Cancelling would not stop a JDBC call, only the news of its end. */
    private static Mono<Object> outlivingCancel(Flux<Object> work, ContextView context) {
        Sinks.Empty<Object> left = Sinks.empty();
        Mono<Object> bounded = work.singleOrEmpty().takeUntilOther(left.asMono().then(Mono.delay(WORK_AFTER_CANCEL)));
        return Mono.fromFuture(() -> bounded.contextWrite(context).toFuture(), true)
                .doOnCancel(left::tryEmitEmpty);
    }

    /** A single value waits for its write. Many flow as they come, and only the end waits. */
    private Flux<Object> settle(Flux<Object> source, Writes.Running running) {
        if (!adapter.isMultiValue()) {
            return gather(source.singleOrEmpty())
                    .flatMap(one -> Mono.fromFuture(running.returned(one.get(), true), true)
                            .then(Mono.justOrEmpty(one.get())))
                    .flux();
        }
        List<Object> all = new ArrayList<>();
        return (running.needsResult() ? source.doOnNext(all::add) : source)
                .concatWith(
                        Mono.fromFuture(() -> running.returned(all, true), true).then(Mono.empty()));
    }

    private static Optional<TransactionSynchronizationManager> transaction(ContextView context) {
        return context.<TransactionContext>getOrEmpty(TransactionContext.class)
                .map(TransactionSynchronizationManager::new)
                .filter(manager -> manager.isActualTransactionActive() && manager.isSynchronizationActive());
    }

    private static void repeatAfter(TransactionSynchronizationManager transaction, Writes.Running running) {
        running.awaitsCommit();
        AtomicBoolean repeated = new AtomicBoolean();
        transaction.registerSynchronization(new TransactionSynchronization() {
            /** Only from here does a failure reach the subscriber. */
            @Override
            public Mono<Void> afterCommit() {
                return afterCompletion(STATUS_COMMITTED);
            }

            @Override
            public Mono<Void> afterCompletion(int status) {
                return Mono.defer(() -> repeated.getAndSet(true)
                        ? Mono.empty()
                        : Mono.fromFuture(running.repeat(), true).then());
            }
        });
    }
}
