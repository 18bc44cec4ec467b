package io.freshet.spring.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;

/** {@link Cache} and {@link CacheManager}, by their documentation. */
class CacheContractTest extends OnEachProvider {
    record Item(String name) {}

    private final String name = "direct-" + newId();
    private Cache cache;

    @BeforeEach
    void open() {
        cache = provider.cache(name);
    }

    @Test
    void theManagerMakesACacheOnceAndListsIt() {
        assertThat(provider.cache(name)).isSameAs(cache);
        assertThat(cache.getName()).isEqualTo(name);
        assertThat(cache.getNativeCache()).isNotNull();
        assertThat(provider.context().getBean(CacheManager.class).getCacheNames())
                .contains(name);
    }

    @Test
    void aCachedNullDiffersFromAMiss() {
        assertThat(cache.get("key")).isNull();

        cache.put("key", null);

        assertThat(cache.get("key").get()).isNull();
        assertThat(cache.get("key", Item.class)).isNull();
        assertThat(cache.get("key", () -> "loaded")).isNull();
        assertThat(((Cache.ValueWrapper) cache.retrieve("key").join()).get()).isNull();
        assertThat(cache.retrieve("key", () -> completedFuture("loaded")).join())
                .isNull();
        assertThat(cache.putIfAbsent("key", "other").get()).isNull();
    }

    @Test
    void aTypedGetChecksTheType() {
        cache.put("key", new Item("x"));

        assertThat(cache.get("key", Item.class)).isEqualTo(new Item("x"));
        assertThat(cache.get("key", (Class<Object>) null)).isEqualTo(new Item("x"));
        assertThatIllegalStateException().isThrownBy(() -> cache.get("key", String.class));
    }

    @Test
    void aLoadersValueIsCachedAndItsFailureIsWrapped() {
        IOException failure = new IOException();
        assertThatThrownBy(() -> cache.get("key", () -> {
                    throw failure;
                }))
                .isInstanceOfSatisfying(
                        Cache.ValueRetrievalException.class,
                        thrown -> assertThat(thrown.getKey()).isEqualTo("key"))
                .cause()
                .isSameAs(failure);

        assertThat(cache.get("key", () -> "first")).isEqualTo("first");
        assertThat(cache.get("key", () -> "second")).isEqualTo("first");
    }

    @Test
    void retrievalsWorkLikeGets() {
        CompletableFuture<?> miss = cache.retrieve("key");
        assertThat(miss == null || miss.join() == null).isTrue();
        assertThatThrownBy(cache.retrieve("key", () -> failedFuture(new IOException()))::join)
                .hasCauseInstanceOf(IOException.class);

        assertThat(cache.retrieve("key", () -> completedFuture("first")).join()).isEqualTo("first");
        assertThat(cache.retrieve("key", () -> completedFuture("second")).join())
                .isEqualTo("first");
        assertThat(((Cache.ValueWrapper) cache.retrieve("key").join()).get()).isEqualTo("first");
    }

    @Test
    void oneOfManyConcurrentPutsIfAbsentWins() {
        List<CompletableFuture<Object>> seen = IntStream.range(0, 8)
                .mapToObj(value -> elsewhere(() -> {
                    Cache.ValueWrapper existing = cache.putIfAbsent("key", value);
                    return existing == null ? (Object) value : existing.get();
                }))
                .toList();

        assertThat(seen.stream().map(CompletableFuture::join).toList())
                .containsOnly(cache.get("key").get());
    }

    @Test
    void immediateRemovalsSayWhetherThereWasAnything() {
        assertThat(cache.invalidate()).isFalse();
        cache.put("one", 1);
        cache.put("two", 2);

        assertThat(cache.evictIfPresent("one")).isTrue();
        assertThat(cache.evictIfPresent("one")).isFalse();
        provider.settle();
        assertThat(cache.invalidate()).isTrue();
        assertThat(cache.get("two")).isNull();
    }

    @Test
    void putEvictGetKeepsItsOrder() {
        for (int i = 0; i < 2000; i++) {
            cache.put("key", i);
            assertThat(cache.get("key", Integer.class)).isEqualTo(i);
            cache.evict("key");
            assertThat(cache.get("key")).isNull();
        }
    }

    @Test
    void clearPutGetKeepsItsOrder() {
        for (int i = 0; i < 2000; i++) {
            cache.clear();
            cache.put(i, i);
            assertThat(cache.get(i, Integer.class)).isEqualTo(i);
            assertThat(cache.get(i - 1)).isNull();
        }
        provider.settle();
        assertThat(cache.get(1999, Integer.class)).isEqualTo(1999);
    }
}
