package io.freshet.service.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.freshet.testing.Postgres;
import io.freshet.testing.Servers;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** The shields, as a client and an operator meet them. */
class ShieldTest {
    private static final Postgres POSTGRES = Servers.shared().postgres();
    private static final String DATABASE = POSTGRES.createDatabase();
    private static final JdbcTemplate SQL = new JdbcTemplate(POSTGRES.dataSource(DATABASE));
    private static final Map<String, String> SETTINGS = Node.settings(DATABASE);

    private static Node node;

    @BeforeAll
    static void start() {
        SQL.execute("""
                CREATE TABLE reading (sensor text, at timestamptz, v int, PRIMARY KEY (sensor, at));
                INSERT INTO reading SELECT 'a,' || i, '2024-02-29T12:00Z', i FROM generate_series(1, 25000) i;
                CREATE TABLE inexact (k real PRIMARY KEY)""");
        for (String name : List.of("hot", "fragile", "slow", "small", "brief")) {
            SQL.execute("CREATE TABLE " + name + " (k int PRIMARY KEY, v text); INSERT INTO " + name
                    + " VALUES (1, 'old'), (2, 'old')");
            SETTINGS.put("freshet.caches." + name + ".table", name);
        }
        SETTINGS.put("freshet.api-keys.admin", "admin-key");
        SETTINGS.put("freshet.max-staleness", "10s");
        SETTINGS.put("freshet.caches.readings.table", "reading");
        SETTINGS.put("freshet.caches.readings.bloom-filter", "true");
        SETTINGS.put("freshet.caches.hot.warm-up-keys", "10");
        SETTINGS.put("freshet.caches.fragile.ttl", "10ms");
        SETTINGS.put("freshet.caches.fragile.stale-if-error", "10m");
        SETTINGS.put("freshet.caches.slow.load-timeout", "50ms");
        SETTINGS.put("freshet.caches.small.max-value-size", "1KB");
        SETTINGS.put("freshet.caches.brief.ttl", "10ms");
        SETTINGS.put("freshet.caches.brief.serve-expired", "10m");
        node = new Node(SETTINGS).awaitFresh();
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    private static String meters() {
        return node.as(null, "GET", "/actuator/prometheus", "").body();
    }

    private static String reading(int sensor) {
        return Node.entry("readings", "a\\," + sensor + ",2024-02-29T13:00:00+01:00");
    }

    @Test
    void aFilterOfTheTablesKeysAnswersAbsentOnesAndLearnsNewOnes() {
        await().atMost(Duration.ofSeconds(30))
                .until(() -> meters().contains("freshet_filter_built{cache=\"readings\"} 1.0"));

        assertThat(node.get(reading(-1)).expect(404).source()).isEqualTo("l1");
        assertThat(IntStream.of(1, 10_001, 25_000)
                        .mapToObj(sensor -> node.get(reading(sensor)).column("v")))
                .containsExactly("1", "10001", "25000");
        node.put(reading(-1), "{\"v\":7}").expect(201);
        assertThat(node.get(reading(-1)).column("v")).isEqualTo("7");
    }

    @Test
    void aFilterIsRefusedWhereOnlyTheDatabaseCanCompareKeys() {
        Map<String, String> settings = Node.settings(DATABASE);
        settings.put("freshet.caches.inexact.table", "inexact");
        settings.put("freshet.caches.inexact.bloom-filter", "true");

        assertThatThrownBy(() -> new Node(settings))
                .rootCause()
                .hasMessageContaining("freshet.caches.inexact.bloom-filter");
    }

    @Test
    void aStaleAnswerIsMarked() {
        assertThat(node.get("fragile/entries/1").expect(200).header("Freshet-Stale"))
                .isEmpty();
        SQL.execute("ALTER TABLE fragile RENAME TO gone");
        try {

            Reply stale = await().until(
                            () -> node.get("fragile/entries/1"),
                            reply -> !reply.header("Freshet-Stale").isEmpty());

            assertThat(stale.column("v")).isEqualTo("old");
            assertThat(node.get("fragile/entries?key=1").expect(200).header("Freshet-Stale"))
                    .isEqualTo("true");
            assertThat(node.get("fragile/entries/2").status()).isGreaterThanOrEqualTo(500);
        } finally {
            SQL.execute("ALTER TABLE gone RENAME TO fragile");
        }
    }

    @Test
    void aSlowLoadTimesOutWhileAnExpiredRowIsStillServed() throws SQLException {
        node.get("brief/entries/1").expect(200);
        SQL.execute("UPDATE brief SET v = 'undeclared'");
        try (Connection locker = POSTGRES.dataSource(DATABASE).getConnection()) {
            locker.setAutoCommit(false);
            locker.createStatement().execute("LOCK slow, brief");

            node.get("slow/entries/1").expectProblem(503, "load-timeout");
            assertThat(node.get("brief/entries/1").column("v")).isEqualTo("old");
        }
        await().until(() -> node.get("brief/entries/1").column("v").equals("undeclared"));
    }

    @Test
    void anOversizedRowIsServedButNotCached() {
        SQL.execute("UPDATE small SET v = repeat('x', 2000)");

        assertThat(node.get("small/entries/1").column("v")).hasSize(2000);
        assertThat(node.get("small/entries/1").source()).isEqualTo("database");
        assertThat(meters()).contains("freshet_copies_oversized_total{cache=\"small\"} 2.0");
    }

    @Test
    void hotKeysAreListedForTheAdminAndWarmTheNextNode() {
        try (Node leaving = new Node(SETTINGS).awaitFresh()) {
            IntStream.range(0, 10).forEach(i -> leaving.get("hot/entries/2"));
            IntStream.range(0, 3).forEach(i -> leaving.get("hot/entries/1"));

            leaving.as("write-key", "GET", "/actuator/hotkeys/hot", "").expect(403);
            assertThat(leaving.as("admin-key", "GET", "/actuator/hotkeys/hot", "")
                            .expect(200)
                            .json()
                            .findValuesAsString("key"))
                    .containsExactly("2", "1");
        }
        try (Node starting = new Node(SETTINGS)) {
            assertThat(starting.get("hot/entries/2").source()).isEqualTo("l1");
        }
    }
}
