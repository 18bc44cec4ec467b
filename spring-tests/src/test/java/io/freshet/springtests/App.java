package io.freshet.springtests;

import static io.freshet.springtests.Threads.elsewhere;

import io.freshet.Codec;
import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.Freshness;
import io.freshet.KeyCodec;
import io.freshet.Version;
import io.freshet.testing.Await;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** One running instance of an application that has the starter and {@link Items}. */
final class App implements AutoCloseable {
    private static final String JPA = "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration,"
            + "org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration";
    private static final String MYBATIS = "org.mybatis.spring.boot.autoconfigure.MybatisAutoConfiguration";

    /** A persistence layer. The others are on the class path too, and are turned off. */
    enum Layer {
        JDBC(JdbcRows.class, App.JPA + ',' + App.MYBATIS),
        JPA(JpaRows.class, App.MYBATIS),
        MYBATIS(MyBatisRows.class, App.JPA);

        private final Class<? extends Rows> rows;
        private final String excluded;

        Layer(Class<? extends Rows> rows, String excluded) {
            this.rows = rows;
            this.excluded = excluded;
        }
    }

    @EnableAutoConfiguration
    static class Application {}

    @EnableCaching
    static class Caching {}

    final Items items;
    final Rows rows;

    private final ConfigurableApplicationContext context;
    private final Freshet freshet;
    private final FreshetCache<Long, String> markers;

    App(Layer layer, WebApplicationType web, Map<String, Object> settings, Class<?>... sources) {
        context = new SpringApplicationBuilder(sources)
                .sources(Items.class, layer.rows, Usage.class, Application.class)
                .web(web)
                .properties(settings)
                .properties("spring.autoconfigure.exclude=" + layer.excluded)
                .run();
        items = bean(Items.class);
        rows = bean(Rows.class);
        freshet = bean(Freshet.class);
        markers = freshet.cache("markers", KeyCodec.of(Long.class), Codec.text());
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    <T> T bean(String name, Class<T> type) {
        return context.getBean(name, type);
    }

    URI uri(String path) {
        return URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path);
    }

    TransactionTemplate transaction() {
        return transaction(TransactionDefinition.PROPAGATION_REQUIRED);
    }

    TransactionTemplate transaction(int propagation) {
        TransactionTemplate template = new TransactionTemplate(bean(PlatformTransactionManager.class));
        template.setPropagationBehavior(propagation);
        return template;
    }

    /** Reads through the cache, as a thread with no transaction does. */
    String name(long id) {
        return elsewhere(() -> items.find(id).name());
    }

    /** Looks in both levels, and loads nothing. */
    Optional<Object> cached(String cache, Object key) {
        return elsewhere(() -> Optional.ofNullable(
                        bean(CacheManager.class).getCache(cache).get(key))
                .map(Cache.ValueWrapper::get));
    }

    /** Returns once this node is fresh and has applied every write so far. */
    void catchUp() {
        Version now = elsewhere(() -> markers.invalidate(0L).version());
        Await.until("the node has applied " + now, () -> {
            Freshness freshness = freshet.freshness();
            return !freshness.degraded() && freshness.applied().number() >= now.number();
        });
    }

    /** Returns once the node vouches for every write so far. Until then, only the bound protects its readers. */
    void awaitProof() {
        long asked = System.nanoTime();
        catchUp();
        Await.until(
                "the node is fresh as of now",
                () -> System.nanoTime() - asked > freshet.freshness().lag().toNanos());
    }

    @Override
    public void close() {
        context.close();
    }
}
