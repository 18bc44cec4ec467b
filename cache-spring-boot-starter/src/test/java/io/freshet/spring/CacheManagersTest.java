package io.freshet.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.spring.cache.FreshetCacheManager;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.cache.autoconfigure.CacheManagerCustomizer;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.ContextRefreshedEvent;

@ExtendWith(OutputCaptureExtension.class)
class CacheManagersTest {
    private static final Map<String, Object> SETTINGS = Shop.newSettings();

    record Injected(CacheManager manager) {}

    static class Beans {
        @Bean
        Injected injected(CacheManager any) {
            return new Injected(any);
        }

        @Bean
        CacheManagerCustomizer<FreshetCacheManager> customizer() {
            return manager -> manager.getCache("customized");
        }

        @Bean
        PrometheusMeterRegistry registry() {
            return new PrometheusMeterRegistry(PrometheusConfig.DEFAULT).throwExceptionOnRegistrationFailure();
        }
    }

    static class OwnManager {
        @Bean
        CacheManager own() {
            return new ConcurrentMapCacheManager();
        }
    }

    /** A name of its own keeps each test's entries in Redis from the others. */
    private static Shop start(String name, Map<String, Object> more, Class<?>... configurations) {
        Map<String, Object> settings = new HashMap<>(SETTINGS);
        settings.put("spring.application.name", name);
        settings.putAll(more);
        return new Shop(settings, configurations);
    }

    @Test
    void freshetIsTheDefaultAndTakesBootsSettings(CapturedOutput log) {
        Map<String, Object> settings = Map.of(
                "spring.cache.cache-names", "listed",
                "freshet.caches.listed.ttl", "1m",
                "freshet.caches.lisetd.ttl", "1m");
        try (Shop shop = start("default", settings, Counting.class, Beans.class)) {
            CacheManager manager = shop.context.getBean(Injected.class).manager();

            assertThat(manager).isInstanceOf(FreshetCacheManager.class).isSameAs(shop.context.getBean("cacheManager"));
            assertThat(manager.getCacheNames()).containsExactly("customized", "listed", "named", "unnamed");
            assertThat(log)
                    .contains("has settings for [lisetd]")
                    .doesNotContain("not the default", "BeanPostProcessor", "already registered");
        }
    }

    @Test
    void anExplicitTypeStaysTheDefaultAndSharesTheMeters(CapturedOutput log) {
        Map<String, Object> settings = Map.of(
                "spring.cache.type", "caffeine",
                "spring.cache.cache-names", "unnamed",
                "spring.cache.caffeine.spec", "recordStats");
        try (Shop shop = start("caffeine", settings, Counting.class, Beans.class)) {
            assertBeside(shop, CaffeineCacheManager.class);
            assertThat(log).containsOnlyOnce("since spring.cache.type is CAFFEINE");

            Cache late = shop.context
                    .getBean("freshetCacheManager", CacheManager.class)
                    .getCache("late");
            late.get(1, () -> "loaded");
            late.get(1);
            late.get(1);

            String tags = "{cache=\"late\",cache_manager=\"freshet\",name=\"late\"";
            assertThat(shop.context.getBean(PrometheusMeterRegistry.class).scrape())
                    .contains(
                            "cache_gets_total" + tags + ",result=\"hit\"} 2.0",
                            "cache_gets_total" + tags + ",result=\"miss\"} 1.0",
                            "cache_puts_total" + tags + "} 1.0",
                            "cache_evictions_total" + tags + "} 0.0",
                            "cache_size" + tags + "} 1.0",
                            "cache_size{cache=\"unnamed\",cache_manager=\"cacheManager\",name=\"unnamed\"} 1.0");
        }
    }

    @Test
    void theApplicationsOwnManagerStaysTheDefault(CapturedOutput log) {
        try (Shop shop = start("own", Map.of(), Counting.class, Beans.class, OwnManager.class)) {
            assertBeside(shop, ConcurrentMapCacheManager.class);
            assertThat(log).containsOnlyOnce("since the application has its own");
        }
    }

    private static void assertBeside(Shop shop, Class<? extends CacheManager> type) {
        CacheManager theirs = shop.context.getBean(Injected.class).manager();
        CacheManager ours = shop.context.getBean("freshetCacheManager", CacheManager.class);

        assertThat(theirs).isInstanceOf(type).isSameAs(shop.context.getBean(CacheManager.class));
        assertCaches(shop);
        assertThat(theirs.getCacheNames()).containsExactly("unnamed");
        assertThat(ours.getCacheNames()).containsExactly("customized", "named");
    }

    private static void assertCaches(Shop shop) {
        Counting counting = shop.context.getBean(Counting.class);
        shop.catchUp();
        assertThat(counting.byDefaultManager()).isEqualTo(counting.byDefaultManager());
        assertThat(counting.byFreshet()).isEqualTo(counting.byFreshet());
    }

    static class StartedEagerly {
        @Bean
        ApplicationListener<ContextRefreshedEvent> check(ConfigurableListableBeanFactory beans) {
            return event -> assertThat(beans.getSingletonNames()).contains("freshet", "freshetPublisher");
        }
    }

    @Test
    void lazyInitializationStartsTheNodeAllTheSame(CapturedOutput log) {
        try (Shop shop =
                start("lazy", Map.of("spring.main.lazy-initialization", true), Counting.class, StartedEagerly.class)) {
            assertCaches(shop);
            assertThat(log).doesNotContain("BeanPostProcessor");
        }
    }
}
