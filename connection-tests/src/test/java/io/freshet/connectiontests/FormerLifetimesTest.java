package io.freshet.connectiontests;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.freshet.testing.Await;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.cache.autoconfigure.RedisCacheManagerBuilderCustomizer;
import org.springframework.cache.CacheManager;
import org.springframework.data.redis.cache.RedisCacheConfiguration;

/** An application that adds the starter may rely on lifetimes that it set in code. */
class FormerLifetimesTest {
    private static final Duration SHORT = Duration.ofMillis(200);

    private static RedisCacheConfiguration lasting(Duration ttl) {
        return RedisCacheConfiguration.defaultCacheConfig().entryTtl(ttl);
    }

    private static void expectToLapse(Shop shop, List<String> lapsing, List<String> staying) {
        shop.awaitWorking();
        CacheManager caches = shop.context.getBean(CacheManager.class);
        Stream.concat(staying.stream(), lapsing.stream())
                .forEach(name -> caches.getCache(name).get(1, () -> "value"));

        lapsing.forEach(name ->
                Await.until(name + " lapses", () -> caches.getCache(name).get(1) == null));

        staying.forEach(
                name -> Await.until(name + " stays", () -> caches.getCache(name).get(1) != null));
    }

    @Test
    void thoseOfRedisBeansHoldUnlessFreshetsPropertiesReplaceThem() {
        Map<String, Object> settings = Shop.newSettings();
        settings.put("freshet.caches.replaced.ttl", "1h");
        RedisCacheManagerBuilderCustomizer perCache =
                builder -> builder.withCacheConfiguration("long", lasting(Duration.ofHours(1)))
                        .withCacheConfiguration("replaced", lasting(SHORT));
        try (Shop shop = new Shop(settings, beans -> {
            beans.registerBean(
                    RedisCacheConfiguration.class, () -> lasting(SHORT).prefixCacheNameWith("fixed"));
            beans.registerBean(RedisCacheManagerBuilderCustomizer.class, () -> perCache);
        })) {
            expectToLapse(shop, List.of("other"), List.of("long", "replaced"));
        }
    }

    @Test
    void aComputedKeyPrefixStopsStartUpSinceItMayKeepTenantsApart() {
        RedisCacheConfiguration byTenant =
                lasting(SHORT).computePrefixWith(cache -> Thread.currentThread().getName() + cache);

        assertThatThrownBy(() -> new Shop(
                        Shop.newSettings(), beans -> beans.registerBean(RedisCacheConfiguration.class, () -> byTenant)))
                .rootCause()
                .hasMessageContaining("computePrefixWith");
    }

    @Test
    void thatOfACaffeineBeanHolds() {
        try (Shop shop = new Shop(
                Shop.newSettings(),
                beans -> beans.registerBean(
                        Caffeine.class, () -> Caffeine.newBuilder().expireAfterWrite(SHORT)))) {
            expectToLapse(shop, List.of("any"), List.of());
        }
    }
}
