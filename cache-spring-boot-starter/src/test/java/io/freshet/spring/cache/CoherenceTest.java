package io.freshet.spring.cache;

import static io.freshet.testing.Await.until;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** What one node's use of a cache does to the other's. */
class CoherenceTest extends TwoNodes {
    record Item(String name) {}

    @CacheConfig(cacheResolver = "byFirstArgument")
    static class Items extends Counted {
        @Cacheable(key = "#id")
        public Item find(String cache, long id) {
            return run(new Item("loaded"));
        }

        @Cacheable(key = "#id", sync = true)
        public Mono<Item> mono(String cache, long id) {
            return Mono.just(new Item("loaded"));
        }

        @CachePut(key = "#id", unless = "#result.name == 'vetoed'")
        public Item save(String cache, long id, String name) {
            return new Item(name);
        }
    }

    private final String name = "coherent-" + newId();
    private final Cache cacheOnA = a.cache(name);
    private final Cache cacheOnB = b.cache(name);
    private final Items onA = a.create(Items.class);
    private final Items onB = b.create(Items.class);

    @Test
    void aFillAnnouncesNothingAndAPutDoes() {
        onA.find(name, 1);
        onA.mono(name, 2).block();
        cacheOnA.get(3, () -> "loaded");
        cacheOnA.retrieve(4, () -> completedFuture("loaded")).join();
        assertThat(announced(name)).isEmpty();

        onA.save(name, 1, "saved");
        cacheOnA.put(2, "put");

        assertThat(announced(name)).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void aPutReachesTheOtherNodeWithoutALoad() {
        onB.find(name, 1);
        onB.find(name, 2);

        onA.save(name, 1, "saved");
        cacheOnA.put(2, new Item("put"));

        until(
                "the puts arrive",
                () -> new Item("saved").equals(cacheOnB.get(1, Item.class))
                        && new Item("put").equals(cacheOnB.get(2, Item.class)));
        assertThat(List.of(onB.find(name, 1), onB.find(name, 2))).containsExactly(new Item("saved"), new Item("put"));
    }

    @Test
    void aVetoedPutStillEvicts() {
        onB.find(name, 1);

        onA.save(name, 1, "vetoed");
        settle();

        assertThat(cacheOnB.get(1)).isNull();
    }

    static Stream<Named<Consumer<Cache>>> removals() {
        return Stream.of(
                Named.of("evict", cache -> cache.evict(1)),
                Named.of("evictIfPresent", cache -> cache.evictIfPresent(1)),
                Named.of("clear", Cache::clear),
                Named.of("invalidate", Cache::invalidate));
    }

    @ParameterizedTest
    @MethodSource("removals")
    void aRemovalReachesTheOtherNodeAndNoOtherCache(Consumer<Cache> removal) {
        cacheOnB.get(1, () -> "old");
        b.cache(name + "-beside").get(1, () -> "kept");

        removal.accept(cacheOnA);
        settle();

        assertThat(cacheOnB.get(1)).isNull();
        assertThat(b.cache(name + "-beside").get(1, String.class)).isEqualTo("kept");
    }

    @Test
    void putIfAbsentSeesTheOtherNodesValue() {
        assertThat(cacheOnA.putIfAbsent(1, "first")).isNull();
        until("the put arrives", () -> cacheOnB.get(1) != null);

        assertThat(cacheOnB.putIfAbsent(1, "second").get()).isEqualTo("first");
    }

    @Test
    void aWriteOnAnEventLoopDoesNotWaitForTheDatabase() throws Exception {
        cacheOnB.get(1, () -> "old");
        try (var connection = a.context.getBean(DataSource.class).getConnection();
                var statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            // Every write to the outbox is noted there.
            statement.execute("LOCK announced");

            Mono.fromRunnable(() -> cacheOnA.evict(1))
                    .subscribeOn(Schedulers.parallel())
                    .block();

            connection.rollback();
        }
        until("the eviction arrives", () -> cacheOnB.get(1) == null);
    }
}
