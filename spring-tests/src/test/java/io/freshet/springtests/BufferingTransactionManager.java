package io.freshet.springtests;

import java.util.ArrayList;
import java.util.List;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.AbstractReactiveTransactionManager;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Reactive transactions on a resource of their own, which holds each write back until the commit. */
class BufferingTransactionManager extends AbstractReactiveTransactionManager {
    private static final Object WRITES = new Object();

    /** Adds a write to the subscriber's transaction. */
    @SuppressWarnings("unchecked")
    static Mono<Void> buffer(Runnable write) {
        return TransactionSynchronizationManager.forCurrentTransaction()
                .doOnNext(current -> ((List<Runnable>) current.getResource(WRITES)).add(write))
                .then();
    }

    @Override
    protected Object doGetTransaction(TransactionSynchronizationManager current) {
        return current;
    }

    @Override
    protected boolean isExistingTransaction(Object transaction) {
        return ((TransactionSynchronizationManager) transaction).hasResource(WRITES);
    }

    @Override
    protected Mono<Void> doBegin(
            TransactionSynchronizationManager current, Object transaction, TransactionDefinition definition) {
        return Mono.fromRunnable(() -> current.bindResource(WRITES, new ArrayList<Runnable>()));
    }

    @Override
    protected Mono<Void> doCommit(TransactionSynchronizationManager current, GenericReactiveTransaction status) {
        return Flux.fromIterable((List<?>) current.getResource(WRITES))
                .publishOn(Schedulers.boundedElastic())
                .doOnNext(write -> ((Runnable) write).run())
                .then();
    }

    @Override
    protected Mono<Void> doRollback(TransactionSynchronizationManager current, GenericReactiveTransaction status) {
        return Mono.empty();
    }

    @Override
    protected Mono<Void> doCleanupAfterCompletion(TransactionSynchronizationManager current, Object transaction) {
        return Mono.fromRunnable(() -> current.unbindResource(WRITES));
    }
}
