package io.freshet.spring.cache;

import static io.freshet.testing.Await.until;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.testing.Servers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

class LoadingTest extends TwoNodes {
    @CacheConfig("loading")
    static class Loads extends Counted {
        @Cacheable(key = "#id")
        public String get(long id, Supplier<String> body) {
            return run(body).get();
        }

        @Cacheable(key = "#id")
        public CompletableFuture<String> future(long id, Supplier<CompletableFuture<String>> body) {
            return run(body).get();
        }

        @Cacheable(key = "#id")
        public Mono<String> mono(long id, Supplier<Mono<String>> body) {
            return run(body).get();
        }

        @Cacheable(
                cacheNames = {"loading", "loading-too"},
                key = "#id",
                sync = true,
                unless = "#result == 'vetoed'")
        @CacheEvict(cacheNames = "loading-other", key = "#id")
        public String unrestricted(long id, Supplier<String> body) {
            return run(body).get();
        }
    }

    enum Async {
        FUTURE,
        MONO
    }

    private final long id = newId();
    private final Gate gate = new Gate();
    private final Loads loads = a.create(Loads.class);

    @AfterEach
    void release() {
        gate.open();
    }

    private CompletableFuture<String> read(Async shape, long key, Supplier<CompletableFuture<String>> body) {
        return shape == Async.FUTURE
                ? loads.future(key, body)
                : loads.mono(key, () -> Mono.fromFuture(body.get())).toFuture();
    }

    private static List<String> join(List<CompletableFuture<String>> futures) {
        return futures.stream().map(CompletableFuture::join).toList();
    }

    private static <T> List<T> times(int count, Supplier<T> work) {
        return Stream.generate(work).limit(count).collect(Collectors.toCollection(ArrayList::new));
    }

    @Test
    void concurrentCallersShareOneLoadAndOtherKeysGoOn() {
        CompletableFuture<String> leader = elsewhere(() -> loads.get(id, () -> gate.pass("shared")));
        gate.awaitArrivals(1);
        List<CompletableFuture<String>> others = times(4, () -> waiting(() -> loads.get(id, () -> "own")));

        assertThat(loads.get(newId(), () -> "other")).isEqualTo("other");

        gate.open();
        assertThat(leader.join()).isEqualTo("shared");
        assertThat(join(others)).containsOnly("shared");
    }

    @Test
    void syncGoesWithAnythingAndAVetoedResultIsNotShared() {
        CompletableFuture<String> leader = elsewhere(() -> loads.unrestricted(id, () -> gate.pass("vetoed")));
        gate.awaitArrivals(1);
        CompletableFuture<String> other = waiting(() -> loads.unrestricted(id, () -> "own"));

        gate.open();

        assertThat(List.of(leader.join(), other.join())).containsExactly("vetoed", "own");
        assertThat(loads.unrestricted(id, () -> "later")).isEqualTo("own");
    }

    @Test
    void aLoadThatNeverEndsOnOneNodeHoldsUpNoOther() {
        var unused = elsewhere(() -> loads.get(id, () -> gate.pass("stalled")));
        gate.awaitArrivals(1);

        assertThat(b.create(Loads.class).get(id, () -> "on b")).isEqualTo("on b");
    }

    private String chain(int depth) {
        return loads.get(newId(), () -> depth == 0 ? "root" : chain(depth - 1));
    }

    @Test
    void chainsAHundredDeepWorkAtTheLoadCap() {
        List<CompletableFuture<String>> chains =
                times(PLACES + 2, () -> elsewhere(() -> loads.get(newId(), () -> chain(gate.pass(100)))));
        gate.awaitArrivals(PLACES);

        gate.open();

        assertThat(join(chains)).containsOnly("root");
    }

    private String circle(long key, long other, Supplier<?> first) {
        return loads.get(key, () -> {
            var unused = first.get();
            return circle(other, key, first);
        });
    }

    @Test
    void aCycleOnOneThreadFails() {
        assertThatIllegalStateException()
                .isThrownBy(() -> circle(id, newId(), () -> "at once"))
                .withMessageContaining("needs the key that it loads");
    }

    @Test
    void aCycleAcrossTwoThreadsFails() {
        long other = newId();
        List<CompletableFuture<String>> both = List.of(
                elsewhere(() -> circle(id, other, () -> gate.pass("met"))),
                elsewhere(() -> circle(other, id, () -> gate.pass("met"))));
        gate.awaitArrivals(2);

        gate.open();

        assertThat(both)
                .allSatisfy(each -> assertThatThrownBy(each::join).hasMessageContaining("needs the key that it loads"));
    }

    /** Pinned loaders or waiters would use up the carriers, and the last virtual thread would never run. */
    @Test
    @EnabledForJreRange(minVersion = 21)
    void virtualThreadsAreNotPinned() throws ReflectiveOperationException {
        Executor virtual = (Executor)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        AtomicInteger started = new AtomicInteger();
        List<CompletableFuture<String>> reads = times(
                1000,
                () -> CompletableFuture.supplyAsync(
                        () -> loads.get(id * 1000 + started.getAndIncrement() % 500, () -> gate.pass("loaded")),
                        virtual));

        gate.awaitArrivals(PLACES);
        until("every thread has had a carrier", () -> started.get() == 1000);
        virtual.execute(gate::open);

        assertThat(join(reads)).containsOnly("loaded");
        assertThat(loads.runs()).isEqualTo(500);
    }

    @ParameterizedTest
    @EnumSource
    void cancellingTheFirstCallerLeavesTheLoadToTheOthers(Async shape) {
        CompletableFuture<String> first = read(shape, id, () -> gate.passLater("shared"));
        gate.awaitArrivals(1);
        List<CompletableFuture<String>> others = times(4, () -> read(shape, id, () -> completedFuture("own")));

        first.cancel(true);
        others.remove(0).cancel(true);
        gate.open();

        assertThat(join(others)).containsOnly("shared");
    }

    @ParameterizedTest
    @EnumSource
    void aSharedFailureReachesEveryCallerAndIsNotCached(Async shape) {
        IOException failure = new IOException();
        List<CompletableFuture<String>> reads = times(
                4, () -> read(shape, id, () -> gate.passLater(failure).thenCompose(CompletableFuture::failedFuture)));
        gate.awaitArrivals(1);

        gate.open();

        assertThat(reads)
                .allSatisfy(each -> assertThatThrownBy(each::join).cause().isSameAs(failure));
        assertThat(read(shape, id, () -> completedFuture("later")).join()).isEqualTo("later");
    }

    @Test
    void aMonoReadsAtEachSubscription() {
        Mono<String> mono = loads.mono(id, () -> Mono.just("run " + loads.runs()));
        assertThat(loads.runs()).isZero();
        assertThat(List.of(mono.block(), mono.block())).containsExactly("run 1", "run 1");

        a.cache("loading").evict(id);

        assertThat(mono.block()).isEqualTo("run 2");
    }

    @Test
    void monosThatEachNeedANestedOneFinishAtTheLoadCap() {
        Supplier<Mono<String>> nesting = () -> Mono.fromFuture(gate.passLater("outer"))
                .publishOn(Schedulers.parallel())
                .flatMap(outer -> loads.mono(newId(), () -> Mono.just("inner")));
        List<CompletableFuture<String>> reads =
                times(200, () -> loads.mono(newId(), nesting).toFuture());
        int cachesShare = LOAD_CAP / 2;
        gate.awaitArrivals(cachesShare);
        assertThat(gate.arrivals()).isEqualTo(cachesShare);

        gate.open();

        assertThat(join(reads)).containsOnly("inner");
    }

    @ParameterizedTest
    @EnumSource
    void anEventLoopDoesNotWaitForAFrozenRedis(Async shape) {
        Loads onB = b.create(Loads.class);
        BiFunction<Loads, Long, String> anyRead = (node, key) -> node.get(key, () -> "value");
        Supplier<CompletableFuture<String>> where =
                () -> completedFuture(Thread.currentThread().getName());
        Scheduler loop = Schedulers.newSingle("event-loop");
        sharedId(onB, loads, anyRead);
        Servers.shared().redis().freeze();
        try {
            String methodsThread = Mono.fromFuture(() -> read(shape, id, where))
                    .subscribeOn(loop)
                    .block();

            // Had the loop waited for the timeout, it would have gone on to run the method.
            assertThat(methodsThread).startsWith("freshet-");
        } finally {
            Servers.shared().redis().thaw();
            loop.dispose();
            sharedId(loads, onB, anyRead);
        }
    }

    @Test
    void aFluxThatMissesIsGatheredFirst() {
        AsyncResultsTest.Later later = a.create(AsyncResultsTest.Later.class);
        List<String> seen = new CopyOnWriteArrayList<>();
        Flux<String> source = Flux.just("first").concatWith(Mono.fromFuture(() -> gate.passLater("last")));

        CompletableFuture<Void> done =
                later.flux(id, source).doOnNext(seen::add).then().toFuture();
        gate.awaitArrivals(1);
        assertThat(seen).isEmpty();

        gate.open();
        done.join();
        assertThat(seen).containsExactly("first", "last");
    }
}
