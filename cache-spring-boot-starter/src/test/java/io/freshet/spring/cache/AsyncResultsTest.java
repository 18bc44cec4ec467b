package io.freshet.spring.cache;

import static io.freshet.testing.Await.until;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

class AsyncResultsTest extends OnEachProvider {
    @CacheConfig("async")
    static class Later {
        @Cacheable(key = "#id", unless = "#result == 'vetoed'")
        public CompletableFuture<String> future(long id, CompletableFuture<String> source) {
            return source;
        }

        @Cacheable(key = "#id", sync = true)
        public CompletableFuture<String> syncedFuture(long id, CompletableFuture<String> source) {
            return source;
        }

        @Cacheable(key = "#id", unless = "#result == 'vetoed'")
        public Mono<String> mono(long id, Mono<String> source) {
            return source;
        }

        @Cacheable(key = "#id", sync = true)
        public Mono<String> syncedMono(long id, Mono<String> source) {
            return source;
        }

        @Cacheable(key = "#id", unless = "#result.size() > 2")
        public Flux<String> flux(long id, Flux<String> source) {
            return source;
        }

        @Cacheable(key = "#id")
        public Mono<Optional<String>> optionalMono(long id, Mono<Optional<String>> source) {
            return source;
        }

        @Cacheable(key = "#id")
        public CompletableFuture<Optional<String>> optionalFuture(long id, String value) {
            return completedFuture(Optional.ofNullable(value));
        }

        @Cacheable(key = "#id")
        @Provider.Times(10)
        public Mono<Integer> advised(long id, int value) {
            return Mono.just(value);
        }

        @CachePut(key = "#id")
        public CompletableFuture<String> putFuture(long id, CompletableFuture<String> source) {
            return source;
        }

        @CachePut(key = "#id")
        public Mono<String> putMono(long id, Mono<String> source) {
            return source;
        }

        @CachePut(key = "#id")
        public Flux<String> putFlux(long id, Flux<String> source) {
            return source;
        }

        @CacheEvict(key = "#id")
        public CompletableFuture<String> evictFuture(long id, CompletableFuture<String> source) {
            return source;
        }

        @CacheEvict(key = "#id")
        public Mono<Void> evictMono(long id, Mono<Void> source) {
            return source;
        }
    }

    enum Shape {
        FUTURE,
        SYNCED_FUTURE,
        MONO,
        SYNCED_MONO
    }

    private final long id = newId();
    private Later later;

    @BeforeEach
    void create() {
        later = provider.create(Later.class);
    }

    private String read(Shape shape, Mono<String> source) {
        return switch (shape) {
            case FUTURE -> later.future(id, source.toFuture()).join();
            case SYNCED_FUTURE -> later.syncedFuture(id, source.toFuture()).join();
            case MONO -> later.mono(id, source).toFuture().join();
            case SYNCED_MONO -> later.syncedMono(id, source).toFuture().join();
        };
    }

    private List<String> flux(String... source) {
        return later.flux(id, Flux.just(source)).collectList().block();
    }

    private Object cached() {
        Cache.ValueWrapper found = provider.cache("async").get(id);
        return found == null ? "nothing" : found.get();
    }

    @ParameterizedTest
    @EnumSource
    void aValueIsCachedAndAnErrorIsNot(Shape shape) {
        IOException failure = new IOException();
        assertThatThrownBy(() -> read(shape, Mono.error(failure))).cause().isSameAs(failure);

        assertThat(read(shape, Mono.just("first"))).isEqualTo("first");
        assertThat(read(shape, Mono.just("second"))).isEqualTo("first");
    }

    @ParameterizedTest
    @EnumSource
    void emptinessIsCached(Shape shape) {
        assertThat(read(shape, Mono.empty())).isNull();
        assertThat(read(shape, Mono.just("second"))).isNull();
    }

    @ParameterizedTest
    @EnumSource(names = {"FUTURE", "MONO"})
    void unlessSeesTheValue(Shape shape) {
        assertThat(read(shape, Mono.just("vetoed"))).isEqualTo("vetoed");
        assertThat(read(shape, Mono.just("second"))).isEqualTo("second");
    }

    @Test
    void aFluxIsCachedAndJudgedAsAList() {
        assertThatThrownBy(() -> later.flux(id, Flux.just("part").concatWith(Mono.error(new ArithmeticException())))
                        .blockLast())
                .isInstanceOf(ArithmeticException.class);
        assertThat(flux("too", "many", "items")).containsExactly("too", "many", "items");

        assertThat(flux("a", "b")).containsExactly("a", "b");
        // Spring fills only after it has told the subscriber.
        until("the list is cached", () -> cached().equals(List.of("a", "b")));
        assertThat(flux("c")).containsExactly("a", "b");
    }

    @Test
    void anEmptyMonoIsNotAnEmptyOptional() {
        long other = newId();
        Mono<Optional<String>> late = Mono.just(Optional.of("late"));

        assertThat(later.optionalMono(id, Mono.empty()).block()).isNull();
        assertThat(later.optionalMono(id, late).block()).isNull();
        assertThat(later.optionalMono(other, Mono.just(Optional.empty())).block())
                .isEmpty();
        assertThat(later.optionalMono(other, late).block()).isEmpty();
    }

    @Test
    void aFutureMayHoldAnOptional() {
        long other = newId();

        assertThat(later.optionalFuture(id, "first").join()).contains("first");
        assertThat(later.optionalFuture(id, "second").join()).contains("first");
        assertThat(later.optionalFuture(other, null).join()).isEmpty();
        assertThat(later.optionalFuture(other, "second").join()).isEmpty();
    }

    @Test
    void theSubscribersContextReachesTheMethod() {
        Mono<String> user = later.mono(id, Mono.deferContextual(context -> Mono.just(context.<String>get("user"))));

        assertThat(user.contextWrite(Context.of("user", "ada")).block()).isEqualTo("ada");
    }

    @Test
    void anAspectFurtherInRunsOnAMissOnly() {
        assertThat(later.advised(id, 1).subscribeOn(Schedulers.parallel()).block())
                .isEqualTo(10);
        assertThat(later.advised(id, 2).block()).isEqualTo(10);
    }

    @Test
    void aFutureWritesWhenItSucceeds() {
        CompletableFuture<String> saving = new CompletableFuture<>();
        CompletableFuture<String> saved = later.putFuture(id, saving);
        assertThat(cached()).isEqualTo("nothing");
        saving.complete("saved");
        assertThat(saved.join()).isEqualTo("saved");
        assertThat(cached()).isEqualTo("saved");

        assertThatThrownBy(later.evictFuture(id, failedFuture(new IOException()))::join)
                .hasCauseInstanceOf(IOException.class);
        assertThat(cached()).isEqualTo("saved");

        later.evictFuture(id, completedFuture("done")).join();
        assertThat(cached()).isEqualTo("nothing");
    }

    @Test
    void aPublisherWritesWhenItsSubscriptionSucceeds() {
        Mono<String> saving = later.putMono(id, Mono.just("saved"));
        assertThat(cached()).isEqualTo("nothing");
        assertThat(saving.block()).isEqualTo("saved");
        assertThat(read(Shape.MONO, Mono.just("loaded"))).isEqualTo("saved");

        later.evictMono(id, Mono.error(new IOException())).onErrorComplete().block();
        assertThat(cached()).isEqualTo("saved");

        later.evictMono(id, Mono.empty()).block();
        assertThat(cached()).isEqualTo("nothing");

        assertThat(later.putFlux(id, Flux.just("a", "b")).collectList().block()).containsExactly("a", "b");
        assertThat(flux("c")).containsExactly("a", "b");
    }
}
