package io.freshet.springtests;

import static io.freshet.springtests.BufferingTransactionManager.buffer;
import static io.freshet.springtests.Threads.elsewhere;
import static io.freshet.springtests.Threads.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.testing.Await;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Writes whose method returns a future, a {@code Mono} or a {@code Flux}. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AsyncWritesTest extends TwoNodes {

    /** A cancelled write's eviction is repeated later, which would disturb the tests after it. */
    private static final int LAST = Integer.MAX_VALUE;

    private static final ThreadLocal<String> TENANT_CACHE = ThreadLocal.withInitial(() -> "nobodys");

    static class Managers {
        @Bean
        CacheResolver byTenant(CacheManager caches) {
            return call -> List.of(caches.getCache(TENANT_CACHE.get()));
        }

        @Bean
        @Primary
        JdbcTransactionManager jdbc(DataSource source) {
            return new JdbcTransactionManager(source);
        }

        @Bean
        BufferingTransactionManager reactive() {
            return new BufferingTransactionManager();
        }
    }

    static class Tenants {
        @CacheEvict(cacheResolver = "byTenant", key = "#id")
        public CompletableFuture<Item> evict(long id, Mono<Item> work) {
            return work.toFuture();
        }
    }

    enum Returning {
        EVICT_FUTURE,
        EVICT_MONO,
        EVICT_FLUX,
        PUT_FUTURE,
        PUT_MONO
    }

    @Override
    App start(Map<String, Object> settings) {
        return new App(
                App.Layer.JDBC,
                WebApplicationType.NONE,
                settings,
                App.Caching.class,
                AsyncItems.class,
                Tenants.class,
                Managers.class);
    }

    private AsyncItems items() {
        return a.bean(AsyncItems.class);
    }

    private Mono<Item> call(Returning returning, Mono<Item> work) {
        return switch (returning) {
            case EVICT_FUTURE -> Mono.fromFuture(items().evictFuture(id, work));
            case EVICT_MONO -> items().evictMono(id, work);
            case EVICT_FLUX -> items().evictFlux(id, work).singleOrEmpty();
            case PUT_FUTURE -> Mono.fromFuture(items().putFuture(work));
            case PUT_MONO -> items().putMono(work);
        };
    }

    private Mono<Item> renameHere() {
        return Mono.fromCallable(() -> commitRename(a));
    }

    private Mono<Item> renameAfter(Gate gate) {
        return Mono.defer(() -> Mono.fromFuture(inBackground(() -> {
            gate.pass();
            return commitRename(a);
        })));
    }

    private Mono<Item> renameAtCommit() {
        return buffer(() -> a.rows.rename(id, "new")).thenReturn(new Item(id, "new"));
    }

    private <T> Mono<T> inReactiveTransaction(Mono<T> work) {
        return TransactionalOperator.create(a.bean(ReactiveTransactionManager.class))
                .transactional(work);
    }

    /** Both nodes then hold the old name, whatever was evicted so far. */
    private void refillWithOld() {
        assertEverywhere("old");
    }

    @ParameterizedTest
    @EnumSource
    void theResultComesAfterTheEvictionWhichComesAfterTheWork(Returning returning) {
        try (Gate gate = new Gate()) {
            CompletableFuture<Item> result = call(returning, renameAfter(gate)).toFuture();
            gate.awaitArrival();
            refillWithOld();
            gate.open();
            assertThat(result.join()).isEqualTo(new Item(id, "new"));
        }

        assertRenamed();
        assertNeighbourStillCached();
    }

    @ParameterizedTest
    @EnumSource(names = {"PUT_FUTURE", "PUT_MONO"})
    void aPutKeepsItsValue(Returning returning) {
        call(returning, renameHere().subscribeOn(Schedulers.boundedElastic())).block();

        assertThat(a.cached("items", id)).contains(new Item(id, "new"));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "EVICT.*")
    void anEmptyResultEvicts(Returning returning) {
        call(returning, renameHere().then(Mono.empty())).block();

        assertEvictionCommittedWithTheWrite();
        assertRenamed();
    }

    @Test
    void cachesAreResolvedOnTheCallersThread() {
        try (Gate gate = new Gate()) {
            CompletableFuture<Item> result = elsewhere(() -> {
                TENANT_CACHE.set("items");
                return a.bean(Tenants.class).evict(id, renameAfter(gate));
            });
            gate.open();
            result.join();
        }

        assertRenamed();
    }

    @Test
    void eachSubscriptionWritesAndNoneBefore() {
        AtomicInteger count = new AtomicInteger();
        Mono<Item> write =
                items().evictMono(id, Mono.fromCallable(() -> a.rows.rename(id, "new " + count.incrementAndGet())));
        assertUntouched();

        write.block();
        assertEverywhere("new 1");
        write.block();
        assertEverywhere("new 2");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "EVICT.*")
    void workThatFailsAfterItsCommitOnAnotherThreadEvicts(Returning returning) {
        try (Gate gate = new Gate()) {
            CompletableFuture<Item> result = call(returning, renameAfter(gate).then(Mono.error(new IOException())))
                    .toFuture();
            gate.open();
            assertThatThrownBy(result::join).hasCauseInstanceOf(IOException.class);
        }

        assertRenamed();
    }

    /** Else any client could empty the cache with requests that the method refuses. */
    @ParameterizedTest
    @EnumSource(names = {"PUT_FUTURE", "PUT_MONO"})
    void workThatFailsWithItsKeyUnknownClearsNothing(Returning returning) {
        Mono<Item> refusal = Mono.<Item>error(new IOException()).subscribeOn(Schedulers.parallel());

        assertThatThrownBy(call(returning, refusal).toFuture()::join).hasCauseInstanceOf(IOException.class);

        assertUntouched();
    }

    @ParameterizedTest
    @EnumSource(names = {"EVICT_FUTURE", "EVICT_MONO", "EVICT_FLUX"})
    @Order(LAST)
    void workThatCommitsAfterItsCallerHasCancelledIsEvicted(Returning returning) {
        try (Gate gate = new Gate()) {
            Disposable subscription = call(returning, renameAfter(gate)).subscribe();
            gate.awaitArrival();
            subscription.dispose();
            if (returning == Returning.EVICT_FLUX) {
                Await.until(
                        "the cancellation has evicted",
                        () -> database.announced().stream()
                                .anyMatch(row -> row.keys().equals(Long.toString(id))));
            }
            refillWithOld();
        }

        Await.until("B has the new name", () -> b.name(id).equals("new"));
    }

    @Test
    void aCancelledMonoEvictsWhenItsWorkEndsAndNotBefore() {
        try (Gate gate = new Gate()) {
            Disposable subscription =
                    call(Returning.EVICT_MONO, renameAfter(gate)).subscribe();
            gate.awaitArrival();
            subscription.dispose();
            catchUp();
            assertThat(database.announced()).isEmpty();
        }

        Await.until("B has the new name", () -> b.name(id).equals("new"));
    }

    @Test
    @Order(LAST)
    void aCancellationReachesTheWorkOfAFlux() {
        AtomicBoolean cancelled = new AtomicBoolean();

        items().evictFlux(id, Mono.<Item>never().doOnCancel(() -> cancelled.set(true)))
                .subscribe()
                .dispose();

        assertThat(cancelled).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void workInAJdbcTransactionCommitsWithItsEviction(Returning returning) {
        a.transaction().executeWithoutResult(status -> {
            call(returning, renameHere()).block();
            assertThat(a.items.find(id).name()).isEqualTo("new");
            refillWithOld();
        });

        assertThat(database.announcedWith(id)).hasSize(1);
        assertRenamed();
    }

    @ParameterizedTest
    @EnumSource(names = {"PUT_FUTURE", "PUT_MONO"})
    void aPutInAJdbcTransactionThatRollsBackIsNotKept(Returning returning) {
        a.transaction().executeWithoutResult(status -> {
            call(returning, renameHere()).block();
            status.setRollbackOnly();
        });

        assertEverywhere("old");
    }

    @Test
    void aTransactionalMethodWhoseFutureEndsLaterEvictsAtItsCommitAndAgainAtTheEnd() {
        CompletableFuture<Item> rest = new CompletableFuture<>();

        CompletableFuture<Item> result =
                items().evictInTransaction(id, renameHere().then(Mono.fromFuture(rest)));
        assertEvictionCommittedWithTheWrite();
        assertRenamed();

        rest.complete(a.rows.rename(id, "later"));
        result.join();
        assertEverywhere("later");
    }

    @ParameterizedTest
    @EnumSource(names = {"EVICT_MONO", "EVICT_FLUX", "PUT_MONO"})
    void aWriteInAReactiveTransactionIsEvictedAfterItsCommit(Returning returning) {
        Mono<Void> readersComeBetween =
                Mono.<Void>fromRunnable(this::refillWithOld).subscribeOn(Schedulers.boundedElastic());

        inReactiveTransaction(call(returning, renameAtCommit()).then(readersComeBetween))
                .block();

        assertRenamed();
    }

    @Test
    void aPutInAReactiveTransactionThatRollsBackIsNotKept() {
        Mono<Item> write = items().putInReactiveTransaction(id, renameAtCommit());

        assertThatThrownBy(inReactiveTransaction(write.then(Mono.error(new IllegalStateException("refused"))))::block)
                .hasMessage("refused");

        assertEverywhere("old");
    }

    @Test
    void aMethodsOwnReactiveTransactionIsFollowedByItsPut() {
        items().putInReactiveTransaction(id, renameAtCommit()).block();

        assertThat(a.cached("items", id)).contains(new Item(id, "new"));
        assertRenamed();
    }

    @Test
    void aCheckedExceptionThatCommitsAReactiveTransactionEvicts() {
        Mono<Item> write = items().putInReactiveTransaction(id, renameAtCommit().then(Mono.error(new IOException())));

        assertThatThrownBy(write.toFuture()::join).hasCauseInstanceOf(IOException.class);

        assertRenamed();
    }
}
