package io.freshet.spring.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.Codec;
import io.freshet.Codecs;
import io.freshet.spring.annotation.CacheEvictEach;
import io.freshet.spring.annotation.CacheableEach;
import io.freshet.values.DefaultCodecs;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.cache.interceptor.LoggingCacheErrorHandler;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.cache.transaction.TransactionAwareCacheManagerProxy;
import org.springframework.context.annotation.Bean;

/** An application whose {@link CachingConfigurer} keeps tenants apart, and whose values have their own codec. */
class OwnConfigurerTest extends TwoNodes {
    private static final ThreadLocal<String> REGION = ThreadLocal.withInitial(() -> "north");
    private static final ThreadLocal<String> TENANT = ThreadLocal.withInitial(() -> "acme");
    private static final List<String> HANDLED = new CopyOnWriteArrayList<>();

    record Shouted(String text) {}

    static class Configuration implements CachingConfigurer {
        private final CacheManager caches;

        Configuration(CacheManager caches) {
            this.caches = new TransactionAwareCacheManagerProxy(caches);
        }

        @Override
        public CacheResolver cacheResolver() {
            return call -> call.getOperation().getCacheNames().stream()
                    .map(name -> caches.getCache(name.equals("unwritable") ? name : REGION.get() + "-" + name))
                    .toList();
        }

        @Override
        public KeyGenerator keyGenerator() {
            return (target, method, arguments) -> new SimpleKey(TENANT.get(), arguments[0]);
        }

        @Override
        public CacheErrorHandler errorHandler() {
            return new LoggingCacheErrorHandler() {
                @Override
                protected void logCacheError(Supplier<String> message, RuntimeException exception) {
                    HANDLED.add(message.get());
                }
            };
        }

        @Bean
        static Codecs codecs() {
            Codecs others = new DefaultCodecs(Configuration.class.getClassLoader());
            Codec<Shouted> shouting = Codec.of(
                    "shouted",
                    value -> Codec.text().encode(value.text().toUpperCase(Locale.ROOT)),
                    bytes -> new Shouted(Codec.text().decode(bytes)));
            return type -> type == Shouted.class ? shouting : others.of(type);
        }
    }

    @CacheConfig("items")
    static class Items extends Counted {
        @Cacheable
        public int find(Object id) {
            return run();
        }

        @CacheableEach(cache = "items")
        public Map<Long, Integer> findAll(List<Long> ids) {
            return Map.of(ids.get(0), run());
        }

        @CacheEvict
        public void delete(long id) {}

        @CacheEvictEach(cache = "items", keys = "#keys")
        public void deleteAll(List<SimpleKey> keys) {}

        @CacheEvict("unwritable")
        public void deleteInVain(long id) {}

        @Cacheable
        public Shouted shouted(long id) {
            return new Shouted("quiet");
        }
    }

    private static App app;

    private final long id = newId();
    private final Items items = app.create(Items.class);

    @BeforeAll
    static void start() {
        app = another(Configuration.class);
        app.catchUp();
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @AfterEach
    void leave() {
        REGION.remove();
        TENANT.remove();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theResolverAndTheGeneratorAreAskedAtEachCall(boolean inBulk) {
        Supplier<Integer> read = () -> inBulk ? items.findAll(List.of(id)).get(id) : items.find(id);
        assertThat(read.get()).isEqualTo(1);
        TENANT.set("other");
        assertThat(read.get()).isEqualTo(2);
        REGION.set("south");
        assertThat(List.of(read.get(), read.get(), items.find(id))).containsOnly(3);

        items.delete(id);

        assertThat(read.get()).isEqualTo(4);
        leave();
        assertThat(read.get()).isEqualTo(1);
    }

    @Test
    void aBulkEvictionUsesTheResolver() {
        items.find(id);

        items.deleteAll(List.of(new SimpleKey("acme", id)));

        assertThat(items.find(id)).isEqualTo(2);
    }

    @Test
    void aFillThroughSpringsTransactionalDecoratorAnnouncesNothing() {
        REGION.set("east");

        items.find(id);
        assertThat(announced("east-items")).isEmpty();

        items.delete(id);
        assertThat(announced("east-items")).containsExactly("acme," + id);
    }

    @Test
    void theErrorHandlerCannotSwallowWhatWouldLeaveStaleData() {
        assertThatThrownBy(() -> items.deleteInVain(id)).hasStackTraceContaining("the outbox refuses");
        assertThatIllegalArgumentException().isThrownBy(() -> items.find(new Object()));

        assertThat(HANDLED).isEmpty();
    }

    @Test
    void theApplicationsCodecsAreUsed() {
        assertThat(List.of(items.shouted(id), items.shouted(id)))
                .containsExactly(new Shouted("quiet"), new Shouted("QUIET"));
    }
}
