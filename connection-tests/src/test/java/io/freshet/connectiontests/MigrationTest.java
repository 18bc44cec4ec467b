package io.freshet.connectiontests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.spring.cache.FreshetCacheManager;
import io.freshet.testing.Await;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;

/** The steps of docs/migrating.md, with two releases running side by side. */
class MigrationTest {
    private static final String FRESHET = "freshetCacheManager";

    /** Holds the methods of every release, so that an instance can play any of them. */
    @EnableCaching
    static class Stock {
        private final AtomicInteger loads = new AtomicInteger();
        private final JdbcClient jdbc;

        Stock(JdbcClient jdbc) {
            this.jdbc = jdbc;
        }

        @Cacheable("stock")
        public int readOld(long id) {
            return load(id);
        }

        @Cacheable(cacheNames = "stock", cacheManager = FRESHET)
        public int readFreshet(long id) {
            return load(id);
        }

        @CacheEvict("stock")
        @Transactional
        public void addEvictingOld(long id) {
            add(id);
        }

        @Caching(evict = {@CacheEvict("stock"), @CacheEvict(cacheNames = "stock", cacheManager = FRESHET)})
        @Transactional
        public void addEvictingBoth(long id) {
            add(id);
        }

        @CacheEvict(cacheNames = "stock", cacheManager = FRESHET)
        @Transactional
        public void addEvictingFreshet(long id) {
            add(id);
        }

        public int loads() {
            return loads.get();
        }

        private int load(long id) {
            loads.incrementAndGet();
            return jdbc.sql("SELECT count(*) FROM shop.stock WHERE id = ?")
                    .param(id)
                    .query(Integer.class)
                    .single();
        }

        private void add(long id) {
            jdbc.sql("INSERT INTO shop.stock VALUES (?)").param(id).update();
        }
    }

    private static Shop start(Map<String, Object> settings, String type, Class<? extends CacheManager> manager) {
        settings.put("spring.cache.type", type);
        // A busy machine must not end an entry that only an invalidation should.
        settings.put("freshet.max-staleness", "5m");
        Shop shop = new Shop(settings, beans -> beans.registerBean(Stock.class));
        assertThat(shop.context.getBean(CacheManager.class)).isInstanceOf(manager);
        shop.context
                .getBean(JdbcClient.class)
                .sql("CREATE TABLE IF NOT EXISTS shop.stock (id bigint)")
                .update();
        shop.awaitWorking();
        return shop;
    }

    /** RedisCacheManager may put and evict in the background, so a second load could land after the next eviction. */
    private static void reloadOld(Shop shop, int expected) {
        Cache old = shop.context.getBean(CacheManager.class).getCache("stock");
        Await.until("the old cache has no entry", () -> old.get(1L) == null);
        assertThat(shop.context.getBean(Stock.class).readOld(1)).isEqualTo(expected);
        Await.until("the old cache has the entry", () -> old.get(1L) != null);
    }

    private static void awaitCached(Stock stock, int expected, IntSupplier read) {
        Await.until("the cache answers " + expected, () -> {
            int before = stock.loads();
            return read.getAsInt() == expected && stock.loads() == before;
        });
    }

    @Test
    void fromRedisEachReleaseIsSafeBesideTheNext() {
        Map<String, Object> settings = Shop.newSettings();
        try (Shop a = start(settings, "redis", RedisCacheManager.class);
                Shop b = start(settings, "redis", RedisCacheManager.class)) {
            Stock older = a.context.getBean(Stock.class);
            Stock newer = b.context.getBean(Stock.class);

            // Releases 1 and 2: each reads from one cache, and evicts from both.
            reloadOld(a, 0);
            awaitCached(newer, 0, () -> newer.readFreshet(1));
            older.addEvictingBoth(1);
            awaitCached(newer, 1, () -> newer.readFreshet(1));
            reloadOld(a, 1);
            newer.addEvictingBoth(1);
            reloadOld(a, 2);

            // Releases 2 and 3: nobody reads the old cache.
            awaitCached(older, 2, () -> older.readFreshet(1));
            newer.addEvictingFreshet(1);
            awaitCached(older, 3, () -> older.readFreshet(1));

            assertThat(older.readOld(1)).as("after a rollback to release 1").isEqualTo(2);
        }
    }

    @Test
    void fromCaffeineTheOldReleasesWritesNeedAClearOrAFirstRelease() {
        Map<String, Object> settings = Shop.newSettings();
        try (Shop a = start(settings, "caffeine", CaffeineCacheManager.class);
                Shop b = start(settings, "", FreshetCacheManager.class)) {
            Stock older = a.context.getBean(Stock.class);
            Stock newer = b.context.getBean(Stock.class);
            reloadOld(a, 0);
            awaitCached(newer, 0, () -> newer.readFreshet(1));

            older.addEvictingOld(1);
            b.awaitApplied(a.now());
            assertThat(newer.readFreshet(1)).as("unheard").isEqualTo(0);
            b.context.getBean(CacheManager.class).getCache("stock").clear();
            awaitCached(newer, 1, () -> newer.readFreshet(1));

            reloadOld(a, 1);
            older.addEvictingBoth(1);
            assertThat(older.readOld(1)).isEqualTo(2);
            awaitCached(newer, 2, () -> newer.readFreshet(1));
        }
    }
}
