package io.freshet.service.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.freshet.testing.Link;
import io.freshet.testing.Servers;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** One node that can lose each server by itself, and has room for one load. */
class OutageTest extends OnEachEngine {

    private static final Servers SERVERS = Servers.shared();

    private JdbcTemplate sql;
    private Link toDatabase;
    private Link toRedis;
    private Link toKafka;
    private Node node;

    @BeforeParameterizedClassInvocation
    void start() {
        String database = engine.server().createDatabase();
        sql = new JdbcTemplate(engine.server().dataSource(database));
        toDatabase = engine.server().link();
        toRedis = SERVERS.redis().link();
        toKafka = SERVERS.kafka().link();
        sql.execute("CREATE TABLE exact (k int PRIMARY KEY, v int); CREATE TABLE inexact (k real PRIMARY KEY)");
        Map<String, String> settings = Node.settings(engine, database);
        settings.put("spring.datasource.url", engine.server().jdbcUrl(database, toDatabase));
        settings.put("spring.data.redis.port", Integer.toString(toRedis.port()));
        settings.put("spring.kafka.bootstrap-servers", SERVERS.kafka().bootstrapServers(toKafka));
        settings.put("freshet.loads.max-concurrent", "1");
        settings.put("freshet.loads.max-wait", "200ms");
        settings.put("freshet.caches.exact.table", "exact");
        settings.put("freshet.caches.inexact.table", "inexact");
        node = new Node(settings).awaitFresh();
    }

    @AfterParameterizedClassInvocation
    void stop() {
        try (Link database = toDatabase;
                Link redis = toRedis;
                Link kafka = toKafka) {
            node.close();
        }
    }

    @Test
    void withoutRedisAndKafkaItServesAndIsHealthy() {
        toRedis.cut();
        toKafka.cut();
        try {
            node.put("exact/entries/1", "{\"v\":1}").expect(201);
            assertThat(node.get("exact/entries/1").column("v")).isEqualTo("1");
            for (String group : List.of("", "/liveness", "/readiness")) {
                assertThat(node.as(null, "GET", "/actuator/health" + group, "").column("status"))
                        .isEqualTo("UP");
            }
        } finally {
            toRedis.restore();
            toKafka.restore();
        }
    }

    @Test
    void withoutTheDatabaseClientsAreToldToRetry() {
        toDatabase.cut();
        try {
            expectRetry(node.put("exact/entries/2", "{}"), "cannot be reached");
            expectRetry(node.get("exact/entries/2"), "cannot be reached");
            expectRetry(node.invalidate("exact", "{\"all\":true}"), "cannot be reached");
            node.as(null, "GET", "/actuator/health/liveness", "").expect(200);
        } finally {
            toDatabase.restore();
        }
        // The pool drops its dead connections one use at a time.
        await().atMost(Duration.ofSeconds(30))
                .until(() -> node.put("exact/entries/2", "{}").status() < 300);
    }

    @Test
    void aConnectionThatBreaksDuringTheCommitIsAnOutageToo() {
        assumeTrue(engine == Engine.POSTGRES, "only PostgreSQL runs a trigger at commit");
        sql.execute("""
                CREATE FUNCTION hang_up() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(1); RETURN NULL; END $$;
                CREATE CONSTRAINT TRIGGER hang_up AFTER INSERT ON exact DEFERRABLE INITIALLY DEFERRED
                    FOR EACH ROW WHEN (NEW.k = 7) EXECUTE FUNCTION hang_up()""");

        expectRetry(node.put("exact/entries/7", "{}"), "cannot be reached");
    }

    @ParameterizedTest
    @ValueSource(strings = {"exact", "inexact"})
    void pastTheCapAReadIsToldToRetry(String cache) throws SQLException {
        CompletableFuture<Reply> first;
        try (Connection holder = engine.lock(sql, cache)) {
            first = CompletableFuture.supplyAsync(() -> node.get(cache + "/entries/3"));
            await().until(() -> engine.waiting(sql) > 0);

            expectRetry(node.get(cache + "/entries/4"), "loads.max-wait");
            assertThat(first).isNotDone();
        }
        first.join().expect(404);
    }

    @Test
    void aStatementHasATimeLimit() throws SQLException {
        try (Connection holder = engine.lock(sql, "exact")) {
            CompletableFuture<Reply> read = CompletableFuture.supplyAsync(() -> node.get("exact/entries/5"));
            expectRetry(node.put("exact/entries/6", "{}"), "statement timeout");
            expectRetry(read.join(), "statement timeout");
        }
        node.get("exact/entries/6").expect(404);
    }

    private static void expectRetry(Reply reply, String cause) {
        assertThat(reply.expectProblem(503, cause).header("Retry-After")).isEqualTo("1");
    }
}
