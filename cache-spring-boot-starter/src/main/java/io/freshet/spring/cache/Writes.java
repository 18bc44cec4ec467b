package io.freshet.spring.cache;

import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.freshet.FreshetException;
import io.freshet.Write;
import io.freshet.node.Binding;
import io.freshet.node.Change;
import io.freshet.node.Fill;
import io.freshet.node.Invalidation;
import io.freshet.node.Node;
import io.freshet.runtime.Futures;
import io.freshet.spring.annotation.CacheEvictEach;
import io.freshet.spring.annotation.CacheEvictTags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A method's evictions and puts. Each call is one {@link Change}. Thread-safe. */
final class Writes {
    private static final Logger LOG = LoggerFactory.getLogger(Writes.class);

    /** Cancelling does not stop a JDBC call, and nothing tells when that commits. So the eviction is repeated. */
    private static final List<Duration> REPEATS_AFTER_CANCEL = List.of(Duration.ofSeconds(2), Duration.ofSeconds(30));

    private final Node node;
    private final ValueTypes types;
    private final Returns returns;
    private final Tagging tagging;
    private final CachedMethod.Reader reads;
    private final List<Operation> operations;
    private final List<Operation> puts;
    private final List<Operation> cacheables;
    private final List<Eviction> early = new ArrayList<>();
    private final List<Eviction> late = new ArrayList<>();
    private final @Nullable ValueType type;
    private final String transactionName;

    Writes(
            CachedMethod method,
            FreshetCacheManager caches,
            Returns returns,
            Tagging tagging,
            CachedMethod.Reader reads) {
        this.node = caches.node;
        this.types = caches.types;
        this.returns = returns;
        this.tagging = tagging;
        this.reads = reads;
        transactionName = method.transactionName();
        operations = new ArrayList<>(method.operations(CacheOperation.class));
        puts = method.operations(CachePutOperation.class);
        cacheables = method.operations(CacheableOperation.class);
        type = puts.isEmpty() ? null : types.declare(returns.valueType());
        for (Operation evict : method.operations(CacheEvictOperation.class)) {
            (((CacheEvictOperation) evict.declared).isBeforeInvocation() ? early : late).add(Eviction.of(evict));
        }
        CacheEvictEach each = method.find(CacheEvictEach.class);
        if (each != null) {
            Operation operation = method.operationOn(each.cache(), each.cacheManager());
            operations.add(operation);
            late.add(Eviction.ofEach(operation, method.expression(each.keys())));
        }
        List<CallExpression> tags = method.expressions(method.find(CacheEvictTags.class), CacheEvictTags::value);
        if (!tags.isEmpty()) {
            late.add(Eviction.ofTags(new Tagging(tags)));
        }
    }

    boolean isEmpty() {
        return puts.isEmpty() && early.isEmpty() && late.isEmpty();
    }

    @Nullable
    Object invoke(Call call) throws Throwable {
        // As in Spring, caches are resolved before the method runs.
        operations.forEach(operation -> operation.allCaches(call));
        List<Invalidation> before = new ArrayList<>();
        early.forEach(eviction -> before.addAll(eviction.invalidations(call, null)));
        if (!before.isEmpty()) {
            Change atOnce = node.change();
            atOnce.preliminary();
            before.forEach(atOnce::invalidate);
            if (returns.isAsync()) {
                inBackground(atOnce.finishAtOnce(true));
            } else {
                Futures.join(atOnce.finishAtOnce(false));
            }
        }
        // As in Spring, a method with a put always runs, and its @Cacheable caches get that result too.
        List<Operation> putting = new ArrayList<>(puts);
        boolean alwaysRuns = puts.stream()
                .anyMatch(put -> Eviction.attempt(() -> put.mayApply(call)).orElse(true));
        if (alwaysRuns) {
            putting.addAll(cacheables);
        }
        Running running = new Running(call, before, putting);
        Object returned;
        try (Binding calling = running.bind()) {
            returned = alwaysRuns ? call.proceed() : reads.invoke(call);
            if (isInOwnTransaction(call)) {
                flush(TransactionAspectSupport.currentTransactionStatus());
            }
        } catch (Throwable e) {
            if (!returns.isAsync()) {
                return Futures.join(running.<Object>threw(e, false));
            }
            // This may be an event loop. The keys are held at once, and the rest is left to finish by itself.
            var unused = running.threw(e, true)
                    .whenComplete((never, failure) -> Stream.of(e.getSuppressed())
                            .filter(FreshetException.class::isInstance)
                            .forEach(lost -> LOG.error("An invalidation could not be written", lost)));
            throw e;
        }
        return returns.settle(returned, running);
    }

    private boolean isInOwnTransaction(Call call) {
        return call.method.writesInTransaction
                && TransactionSynchronizationManager.isActualTransactionActive()
                && transactionName.equals(TransactionSynchronizationManager.getCurrentTransactionName())
                && TransactionAspectSupport.currentTransactionStatus().isNewTransaction();
    }

    /** Spring evaluates keys after the commit, so they may use ids and versions that JPA assigns when it flushes. */
    private static void flush(TransactionStatus committing) {
        try {
            if (!committing.isReadOnly() && !committing.isRollbackOnly()) {
                committing.flush();
            }
        } catch (RuntimeException e) {
            // The same exceptions as from the commit, which would have flushed otherwise.
            throw e instanceof DataAccessException ? e : new TransactionSystemException("Could not flush", e);
        }
    }

    /** For a write that nobody waits for. */
    static void inBackground(CompletableFuture<Write> write) {
        var unused = write.whenComplete((done, failure) -> {
            if (failure != null) {
                LOG.error("An invalidation could not be written", failure);
            }
        });
    }

    /** The writes of one call, or of one subscription to its result. It ends once. */
    final class Running {
        private final Call call;
        private final List<Invalidation> before;
        private final List<Operation> putting;
        private final Change change = node.change();
        private final List<Invalidation> named = new ArrayList<>();
        private final AtomicBoolean ended = new AtomicBoolean();
        private boolean keepsValues = true;
        private boolean outcomeKnown;

        private Running(Call call, List<Invalidation> before, List<Operation> putting) {
            this.call = call;
            this.before = before;
            this.putting = putting;
            // The data changes after an early eviction, and a reader may have filled the cache again by then.
            before.forEach(change::invalidate);
            change.expecting(() -> expect(change));
        }

        Running again() {
            return new Running(call, before, putting);
        }

        Binding bind() {
            return change.bind();
        }

        private void expect(Change expecting) {
            before.forEach(expecting::expect);
            putting.forEach(put -> Eviction.of(put).expect(call, expecting));
            late.forEach(eviction -> eviction.expect(call, expecting));
        }

        void outlivesCall() {
            change.outlivesCall();
        }

        /** Its data commits later, and the {@link #repeat} after that is the write that counts. */
        void awaitsCommit() {
            keepsValues = false;
            change.preliminary();
        }

        boolean needsResult() {
            return !putting.isEmpty() || late.stream().anyMatch(Eviction::needsResult);
        }

        CompletableFuture<Write> returned(@Nullable Object result, boolean async) {
            return ended.getAndSet(true) ? new CompletableFuture<>() : change.returned(() -> name(result), async);
        }

        <T> CompletableFuture<T> threw(Throwable failure, boolean async) {
            return ended.getAndSet(true) ? failedFuture(failure) : change.threw(failure, async);
        }

        /** Its subscriber has left, and it is unknown how far the work got. */
        void cancelled() {
            if (!ended.getAndSet(true)) {
                change.invalidateExpected();
                inBackground(change.finish(true));
                for (Duration delay : REPEATS_AFTER_CANCEL) {
                    delayedExecutor(delay.toMillis(), MILLISECONDS).execute(() -> inBackground(repeat()));
                }
            }
        }

        /** Invalidates once more whatever this call did, or may have. */
        CompletableFuture<Write> repeat() {
            Change again = node.change();
            again.expecting(() -> expect(again));
            again.outlivesCall();
            before.forEach(again::invalidate);
            named.forEach(again::invalidate);
            if (!outcomeKnown) {
                again.invalidateExpected();
            }
            return again.finish(true);
        }

        private void name(@Nullable Object result) {
            Object exposed = returns.exposed(result);
            Object value = returns.valueOf(result);
            for (Operation put : putting) {
                List<SpringCache> caches = put.caches(call);
                if (!caches.isEmpty() && put.applies(call, exposed)) {
                    put(put, caches, exposed, value);
                }
            }
            for (Eviction eviction : late) {
                List<Invalidation> invalidations = eviction.invalidations(call, result);
                invalidations.forEach(change::invalidate);
                named.addAll(invalidations);
            }
            outcomeKnown = true;
        }

        /** A vetoed value is not kept, but the old one goes: the method has written all the same. */
        private void put(Operation put, List<SpringCache> caches, @Nullable Object exposed, @Nullable Object value) {
            boolean keep = put.keeps(call, exposed);
            // Such as #result.id of a null result: there is no key to name.
            Optional<CacheKey> key =
                    keep ? Optional.of(put.key(call, exposed)) : Eviction.attempt(() -> put.key(call, exposed));
            key.ifPresent(known -> {
                Fill<Stored> fill = new Stored(types.of(value, type), known.kind(), value)
                        .fill(keep ? tagging.tags(call, value) : List.of(), keep && keepsValues);
                for (SpringCache cache : caches) {
                    change.put(cache.tiers, known.canonical(), fill, isInOwnTransaction(call));
                    named.add(cache.tiers.invalidation(List.of(known.canonical())));
                }
            });
        }
    }
}
