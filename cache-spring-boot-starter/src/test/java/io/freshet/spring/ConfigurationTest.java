package io.freshet.spring;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static io.freshet.spring.Shop.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import com.zaxxer.hikari.HikariDataSource;
import io.freshet.publisher.Publisher;
import io.freshet.testing.Postgres;
import io.freshet.testing.Servers;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.kafka.core.ConsumerFactory;

@ExtendWith(OutputCaptureExtension.class)
class ConfigurationTest {

    private final Map<String, Object> settings = Shop.newSettings();

    private static Health health(Shop shop) {
        return shop.context
                .getBean("freshetHealthIndicator", HealthIndicator.class)
                .health();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            freshet.max-stalenes            | 2s          | freshet.max-stalenes in
            freshet.caches.items.tll        | 2s          | freshet.caches.<name>.ttl
            freshet.max-staleness           | 2           | with its unit
            freshet.namespace               | my shop     | ASCII letters
            freshet.caches.items.ttl        | 0           | ttl is 0 s
            freshet.caches.items.ttl-jitter | 10          | such as 0.1
            freshet.caches.items.max-ttl    | 1m          | shorter than its ttl
            freshet.defaults.l1-size        | 100         | such as 64MB
            freshet.loads.max-concurrent    | 0           | at least 1
            freshet.initialize              | false       | CREATE TABLE IF NOT EXISTS freshet_log.outbox
            spring.data.redis.cluster.nodes | ${spring.data.redis.host}:${spring.data.redis.port} | not part of a cluster
            spring.data.redis.cluster.nodes | ${spring.data.redis.host} | host:port
            spring.data.redis.sentinel.master | main      | spring.data.redis.sentinel.nodes
            spring.data.redis.masterreplica.nodes | ${spring.data.redis.host}:${spring.data.redis.port} | fixed list
            """)
    void aMistakeStopsStartUpAndSaysWhatToDo(String name, String value, String advice, CapturedOutput output) {
        settings.put(name, value);

        assertThatRuntimeException().isThrownBy(() -> new Shop(settings));

        assertThat(output.getOut().split("APPLICATION FAILED TO START", -1)[1]).contains(advice);
    }

    @Test
    void aMistypedApiKeyIsNotPrinted(CapturedOutput output) {
        settings.put("freshet.api-keys.wirte", "very secret");

        assertThatRuntimeException().isThrownBy(() -> new Shop(settings));

        assertThat(output).contains("freshet.api-keys.wirte").doesNotContain("very secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis://:very secret@127.0.0.1", "http://:very-secret@127.0.0.1"})
    void aMalformedRedisUrlIsNotPrinted(String url, CapturedOutput output) {
        settings.put("spring.data.redis.url", url);

        assertThatRuntimeException().isThrownBy(() -> new Shop(settings));

        assertThat(output).contains("spring.data.redis.url is malformed").doesNotContain("secret");
    }

    @Test
    void oneProcessIsAWholeClusterWithHealthAndMeters() {
        // Other classes share nodes that outlive them.
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (Shop shop = new Shop(settings, SimpleMeterRegistry.class)) {
            shop.catchUp();
            shop.read(1);
            shop.read(1);

            assertThat(health(shop).getDetails()).containsEntry("state", "fresh");
            MeterRegistry meters = shop.context.getBean(MeterRegistry.class);
            assertThat(meters.get("freshet.reads")
                            .tags("cache", "items", "source", "l1")
                            .functionCounter()
                            .count())
                    .isEqualTo(1);
            assertThat(meters.get("freshet.publisher.active").gauge().value()).isEqualTo(1);
        }

        until(() -> Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .noneMatch(thread -> thread.getName().matches("(freshet|kafka-|lettuce).*")));
    }

    @Test
    void withoutAPublisherANodeStartsAndIsDegradedButUp() {
        settings.put("freshet.publisher.enabled", false);

        try (Shop shop = new Shop(settings)) {
            assertThat(shop.context.getBeansOfType(Publisher.class)).isEmpty();
            assertThat(health(shop).getStatus()).isEqualTo(Status.UP);
            assertThat(health(shop).getDetails()).containsEntry("state", "degraded");
            shop.rename(1, "new");
            assertThat(shop.read(1).value()).isEqualTo("new");
        }
    }

    @Test
    void aCacheHasItsOwnTtl() {
        settings.put("freshet.caches.items.ttl", "PT0.5S");

        try (Shop shop = new Shop(settings)) {
            shop.catchUp();
            until(() -> shop.read(1).source() == L1);
            until(() -> shop.read(1).source() == DATABASE
                    && !shop.freshet.freshness().degraded());
        }
    }

    @Test
    void theApplicationsOwnSettingsNeitherHarmNorChange() {
        settings.put("spring.kafka.properties.group.id", "orders");
        settings.put("spring.kafka.properties.transactional.id", "orders");
        settings.put("spring.datasource.hikari.auto-commit", false);
        settings.put("spring.datasource.hikari.transaction-isolation", "TRANSACTION_SERIALIZABLE");

        try (Shop shop = new Shop(settings)) {
            shop.catchUp();

            ConsumerFactory<?, ?> consumers = shop.context.getBean(ConsumerFactory.class);
            assertThat(consumers.getConfigurationProperties()).containsEntry("group.id", "orders");
            assertThat(shop.context.getBeansOfType(DataSource.class).values())
                    .singleElement()
                    .matches(pool -> !((HikariDataSource) pool).isAutoCommit());
        }
    }

    @Test
    void aPasswordRotatedOnTheApplicationsPoolReachesFreshets() {
        String role = "r" + UUID.randomUUID().toString().replace("-", "");
        Postgres postgres = Servers.shared().postgres();
        postgres.execute("postgres", "CREATE ROLE " + role + " SUPERUSER LOGIN PASSWORD 'first'");
        settings.put("spring.datasource.username", role);
        settings.put("spring.datasource.password", "first");

        try (Shop shop = new Shop(settings)) {
            postgres.execute("postgres", "ALTER ROLE " + role + " PASSWORD 'second'");
            postgres.execute(
                    "postgres",
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '" + role + "'");
            until(() -> shop.freshet.freshness().degraded());

            shop.context.getBean(HikariDataSource.class).setPassword("second");

            until(() -> !shop.freshet.freshness().degraded());
        }
    }

    @Test
    void aDataSourceOfAnotherKindWorks() {
        settings.put("spring.datasource.type", SimpleDriverDataSource.class.getName());

        try (Shop shop = new Shop(settings)) {
            shop.catchUp();

            assertThat(health(shop).getDetails()).containsEntry("state", "fresh");
        }
    }
}
