package io.freshet.spring.cache;

import static io.freshet.testing.Await.until;

import io.freshet.Freshet;
import io.freshet.Version;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;

/** One node of an application that has the starter and {@code @EnableCaching}, on the real servers. */
final class App implements AutoCloseable {
    @EnableAutoConfiguration
    @EnableCaching
    static class Application {}

    final ConfigurableApplicationContext context;
    final JdbcClient jdbc;

    private final Freshet freshet;

    App(Map<String, Object> settings, Class<?>... configurations) {
        context = new SpringApplicationBuilder(configurations)
                .sources(Application.class)
                .web(WebApplicationType.NONE)
                .registerShutdownHook(false)
                .properties(settings)
                .run();
        jdbc = context.getBean(JdbcClient.class);
        freshet = context.getBean(Freshet.class);
    }

    /** Makes a bean for one test, with all its advice. */
    <T> T create(Class<T> type) {
        return create(context, type);
    }

    static <T> T create(ConfigurableApplicationContext context, Class<T> type) {
        String name = UUID.randomUUID().toString();
        ((AnnotationConfigApplicationContext) context).registerBean(name, type);
        // Not by type: a JDK proxy has only the interfaces.
        @SuppressWarnings("unchecked")
        T bean = (T) context.getBean(name);
        return bean;
    }

    CacheManager caches() {
        return context.getBean(FreshetCacheManager.BEAN_NAME, CacheManager.class);
    }

    Cache cache(String name) {
        return caches().getCache(name);
    }

    /** Returns once this node is fresh and has applied every write that any node has committed. */
    void catchUp() {
        long now = freshet.invalidateTags(List.of("none")).version().number();
        until("the node has caught up", () -> {
            Version applied = freshet.freshness().applied();
            return applied != null
                    && applied.number() >= now
                    && !freshet.freshness().degraded();
        });
    }

    @Override
    public void close() {
        context.close();
    }
}
