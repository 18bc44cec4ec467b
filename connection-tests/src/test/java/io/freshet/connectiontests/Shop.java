package io.freshet.connectiontests;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.freshet.Codec;
import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.MisconfigurationException;
import io.freshet.Read;
import io.freshet.Version;
import io.freshet.testing.Await;
import io.freshet.testing.Certificate;
import io.freshet.testing.Postgres;
import io.freshet.testing.Servers;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;

/** An application with the starter that caches items' names. An item is called "old" until it is renamed. */
final class Shop implements AutoCloseable {

    static final Certificate TRUSTED = Certificate.generate();
    static final Certificate STRANGER = Certificate.generate();

    /** Every password that must never be shown holds this. */
    static final String SECRET = "hunter2";

    @EnableAutoConfiguration
    static class Application {
        @Bean
        MeterRegistry meters() {
            return new SimpleMeterRegistry();
        }
    }

    final ConfigurableApplicationContext context;

    /** The ids that each query was for. */
    final List<Set<Long>> queries = new CopyOnWriteArrayList<>();

    private final Freshet freshet;
    private final FreshetCache<Long, String> items;
    private final JdbcClient jdbc;

    Shop(Map<String, Object> settings) {
        this(settings, beans -> {});
    }

    Shop(Map<String, Object> settings, ApplicationContextInitializer<GenericApplicationContext> beans) {
        context = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .properties(settings)
                .initializers(beans)
                .run();
        freshet = context.getBean(Freshet.class);
        items = freshet.cache("items", KeyCodec.of(Long.class), Codec.text());
        jdbc = context.getBean(JdbcClient.class);
    }

    /** For a new database and namespace on the shared servers, with the SSL bundles "trusted" and "stranger". */
    static Map<String, Object> newSettings() {
        Postgres postgres = Servers.shared().postgres();
        String database = postgres.createDatabase();
        postgres.execute(database, "CREATE SCHEMA shop; CREATE TABLE shop.renamed (id bigint PRIMARY KEY)");
        Map<String, Object> settings = new HashMap<>(Servers.shared().springProperties(database));
        settings.put("spring.main.banner-mode", "off");
        settings.put("spring.datasource.hikari.minimum-idle", 1);
        settings.put("spring.flyway.enabled", false);
        settings.put("spring.liquibase.enabled", false);
        settings.put("freshet.namespace", "t" + UUID.randomUUID());
        settings.put("freshet.initialize", true);
        Map.of("trusted", TRUSTED, "stranger", STRANGER).forEach((name, certificate) -> {
            String bundle = "spring.ssl.bundle.pem." + name;
            settings.put(bundle + ".truststore.certificate", "file:" + certificate.pem());
            settings.put(bundle + ".keystore.certificate", "file:" + TRUSTED.pem());
            settings.put(bundle + ".keystore.private-key", "file:" + TRUSTED.keyPem());
        });
        return settings;
    }

    /** Returns why the application does not start, having checked that the failure shows no secret. */
    static String refusal(Map<String, Object> settings) {
        Throwable failure = catchThrowable(() -> new Shop(settings).close());
        assertThat(failure).as("the failure to start").isNotNull();
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        assertThat(trace.toString())
                .contains(MisconfigurationException.class.getName())
                .doesNotContain(SECRET);
        while (!(failure instanceof MisconfigurationException)) {
            failure = failure.getCause();
        }
        return failure.getMessage();
    }

    Map<Long, Read<String>> read(List<Long> ids) {
        return items.readAll(ids, this::load, null);
    }

    Read<String> read(long id) {
        return read(List.of(id)).get(id);
    }

    private Map<Long, String> load(Set<Long> ids) {
        queries.add(Set.copyOf(ids));
        Set<Long> renamed =
                jdbc.sql("SELECT id FROM shop.renamed").query(Long.class).set();
        return ids.stream().collect(toMap(id -> id, id -> renamed.contains(id) ? "new" : "old"));
    }

    Version rename(List<Long> ids) {
        jdbc.sql("INSERT INTO shop.renamed SELECT unnest(?)")
                .param(ids.stream().mapToLong(Long::longValue).toArray())
                .update();
        return items.invalidateAll(ids).version();
    }

    /** Returns a version that is later than every write so far. */
    Version now() {
        return items.invalidate(-1L).version();
    }

    double hintsHeld() {
        return context.getBean(MeterRegistry.class)
                .get("freshet.hints")
                .counter()
                .count();
    }

    boolean isDegraded() {
        return health("state").equals("degraded");
    }

    boolean hasRedis() {
        return health("redis").equals("available");
    }

    private Object health(String detail) {
        return context.getBean("freshetHealthIndicator", HealthIndicator.class)
                .health()
                .getDetails()
                .get(detail);
    }

    void awaitApplied(Version version) {
        Await.until("the node has applied " + version, () -> {
            Version applied = freshet.freshness().applied();
            return applied != null && applied.number() >= version.number() && !isDegraded();
        });
    }

    /** Returns once a write has gone through the database and Kafka and back, and Redis answers. */
    void awaitWorking() {
        Await.until("the node is fresh and has Redis", () -> !isDegraded() && hasRedis());
        awaitApplied(now());
    }

    @Override
    public void close() {
        context.close();
    }
}
