package io.freshet.service.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.freshet.testing.Link;
import io.freshet.testing.Postgres;
import io.freshet.testing.Servers;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** One node that can lose each server by itself, and has room for one load. */
class OutageTest {

    private static final Servers SERVERS = Servers.shared();
    private static final Postgres POSTGRES = SERVERS.postgres();
    private static final String DATABASE = POSTGRES.createDatabase();
    private static final JdbcTemplate SQL = new JdbcTemplate(POSTGRES.dataSource(DATABASE));
    private static final Link TO_POSTGRES = POSTGRES.link();
    private static final Link TO_REDIS = SERVERS.redis().link();
    private static final Link TO_KAFKA = SERVERS.kafka().link();

    private static Node node;

    @BeforeAll
    static void start() {
        SQL.execute("CREATE TABLE exact (k int PRIMARY KEY, v int); CREATE TABLE inexact (k real PRIMARY KEY)");
        Map<String, String> settings = Node.settings(DATABASE);
        settings.put("spring.datasource.url", POSTGRES.jdbcUrl(DATABASE, TO_POSTGRES));
        settings.put("spring.data.redis.port", Integer.toString(TO_REDIS.port()));
        settings.put("spring.kafka.bootstrap-servers", SERVERS.kafka().bootstrapServers(TO_KAFKA));
        settings.put("freshet.loads.max-concurrent", "1");
        settings.put("freshet.loads.max-wait", "200ms");
        settings.put("freshet.caches.exact.table", "exact");
        settings.put("freshet.caches.inexact.table", "inexact");
        node = new Node(settings).awaitFresh();
    }

    @AfterAll
    static void stop() {
        try (TO_POSTGRES;
                TO_REDIS;
                TO_KAFKA) {
            node.close();
        }
    }

    @Test
    void withoutRedisAndKafkaItServesAndIsHealthy() {
        TO_REDIS.cut();
        TO_KAFKA.cut();
        try {
            node.put("exact/entries/1", "{\"v\":1}").expect(201);
            assertThat(node.get("exact/entries/1").column("v")).isEqualTo("1");
            for (String group : List.of("", "/liveness", "/readiness")) {
                assertThat(node.as(null, "GET", "/actuator/health" + group, "").column("status"))
                        .isEqualTo("UP");
            }
        } finally {
            TO_REDIS.restore();
            TO_KAFKA.restore();
        }
    }

    @Test
    void withoutTheDatabaseClientsAreToldToRetry() {
        TO_POSTGRES.cut();
        try {
            expectRetry(node.put("exact/entries/2", "{}"), "cannot be reached");
            expectRetry(node.get("exact/entries/2"), "cannot be reached");
            expectRetry(node.invalidate("exact", "{\"all\":true}"), "cannot be reached");
            node.as(null, "GET", "/actuator/health/liveness", "").expect(200);
        } finally {
            TO_POSTGRES.restore();
        }
        // The pool drops its dead connections one use at a time.
        await().atMost(Duration.ofSeconds(30))
                .until(() -> node.put("exact/entries/2", "{}").status() < 300);
    }

    @ParameterizedTest
    @ValueSource(strings = {"exact", "inexact"})
    void pastTheCapAReadIsToldToRetry(String cache) throws SQLException {
        CompletableFuture<Reply> first;
        try (Connection holder = lock(cache)) {
            first = CompletableFuture.supplyAsync(() -> node.get(cache + "/entries/3"));
            await().until(() ->
                    SQL.queryForObject("SELECT count(*) FROM pg_locks WHERE NOT granted", Integer.class) > 0);

            expectRetry(node.get(cache + "/entries/4"), "loads.max-wait");
            assertThat(first).isNotDone();
        }
        first.join().expect(404);
    }

    @Test
    void aStatementHasATimeLimit() throws SQLException {
        try (Connection holder = lock("exact")) {
            CompletableFuture<Reply> read = CompletableFuture.supplyAsync(() -> node.get("exact/entries/5"));
            expectRetry(node.put("exact/entries/6", "{}"), "statement timeout");
            expectRetry(read.join(), "statement timeout");
        }
        node.get("exact/entries/6").expect(404);
    }

    private static Connection lock(String table) throws SQLException {
        Connection holder = SQL.getDataSource().getConnection();
        holder.setAutoCommit(false);
        try (Statement statement = holder.createStatement()) {
            statement.execute("LOCK " + table);
        }
        return holder;
    }

    private static void expectRetry(Reply reply, String cause) {
        assertThat(reply.expectProblem(503, cause).header("Retry-After")).isEqualTo("1");
    }
}
