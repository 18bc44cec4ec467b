package io.freshet.spring.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.spring.annotation.CacheEvictTags;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A third node writes with {@code consistency: strong}. The other two do not have the setting. */
class StrongTest extends TwoNodes {
    private static final AtomicInteger STOCK = new AtomicInteger();

    private static App writer;

    static class Meters {
        @Bean
        MeterRegistry meters() {
            return new SimpleMeterRegistry();
        }
    }

    static class Stock {
        @Cacheable("stock")
        public int read(long id) {
            return STOCK.get();
        }

        @CacheEvict("stock")
        public void evict(long id) {
            STOCK.incrementAndGet();
        }

        @CacheEvict(cacheNames = "stock", beforeInvocation = true)
        public void evictEarly(long id) {
            STOCK.incrementAndGet();
        }

        @Transactional
        @CachePut("stock")
        public int put(long id) {
            return STOCK.incrementAndGet();
        }

        @Transactional
        @CacheEvict(cacheNames = "stock", key = "#result")
        public long evictResult(long id) {
            STOCK.incrementAndGet();
            return id;
        }

        @CacheEvict("stock")
        public CompletableFuture<Integer> evictLater(long id) {
            return CompletableFuture.supplyAsync(STOCK::incrementAndGet);
        }

        @CacheEvict("stock")
        public Mono<Integer> evictInMono(long id) {
            return Mono.fromCallable(STOCK::incrementAndGet);
        }

        @CacheEvict("stock")
        public Flux<Integer> evictInFlux(long id) {
            return Mono.fromCallable(STOCK::incrementAndGet).flux();
        }
    }

    static class Sale {
        @CacheEvictTags("'sale'")
        public void end() {}
    }

    @BeforeAll
    static void start() {
        writer = strongIn("stock");
    }

    @AfterAll
    static void stop() {
        writer.close();
    }

    static Stream<Consumer<Stock>> writes() {
        return Stream.of(
                stock -> stock.evict(1),
                stock -> stock.evictEarly(1),
                stock -> stock.put(1),
                stock -> stock.evictResult(1),
                stock -> stock.evictLater(1).join(),
                stock -> stock.evictInMono(1).block(),
                stock -> stock.evictInFlux(1).blockLast());
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aMethodWaitsOnceAndThenNoNodeServesTheOldValue(Consumer<Stock> write) {
        Stock writing = writer.create(Stock.class);
        Stock reading = b.create(Stock.class);
        int old = reading.read(1);
        long before = waits(writer);

        write.accept(writing);

        assertThat(reading.read(1)).isEqualTo(old + 1);
        assertThat(waits(writer)).isEqualTo(before + 1);
    }

    @Test
    void putIfAbsentWaitsOnce() {
        long before = waits(writer);

        writer.context.getBean(CacheManager.class).getCache("stock").putIfAbsent("new key", 1);

        assertThat(waits(writer)).isEqualTo(before + 1);
    }

    @Test
    void tagsWaitIfAStrongCacheIsConfiguredThoughItIsNotOpen() {
        try (App app = strongIn("unopened")) {
            app.create(Sale.class).end();

            assertThat(waits(app)).isOne();
        }
    }

    private static App strongIn(String cache) {
        Map<String, Object> settings = new HashMap<>(settings());
        settings.put("freshet.caches." + cache + ".consistency", "strong");
        return new App(settings, Meters.class);
    }

    private static long waits(App app) {
        return app.context
                .getBean(MeterRegistry.class)
                .get("freshet.writes.wait")
                .tag("outcome", "acknowledged")
                .timer()
                .count();
    }
}
