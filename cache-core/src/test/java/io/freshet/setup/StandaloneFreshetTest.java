package io.freshet.setup;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.metrics.IMetricsTracker;
import io.freshet.FreshetCache;
import io.freshet.MisconfigurationException;
import io.freshet.Read;
import io.freshet.Source;
import io.freshet.Version;
import io.freshet.node.CacheSettings;
import io.freshet.testing.Await;
import io.freshet.testing.Servers;
import io.lettuce.core.RedisURI;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongSupplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each test has a row of its own. */
class StandaloneFreshetTest {
    private static final Servers SERVERS = Servers.shared();
    private static final String DATABASE = SERVERS.postgres().createDatabase();
    private static final DataSource APPLICATION = SERVERS.postgres().dataSource(DATABASE);
    private static final String NAMESPACE = "t" + UUID.randomUUID();

    private static HikariDataSource pool;
    private static StandaloneFreshet here;
    private static StandaloneFreshet there;
    private static FreshetCache<Long, String> names;
    private static FreshetCache<Long, String> namesThere;

    @BeforeAll
    static void start() {
        SERVERS.postgres().execute(DATABASE, """
                CREATE TABLE item (id bigint PRIMARY KEY, name text UNIQUE DEFERRABLE INITIALLY DEFERRED);
                INSERT INTO item SELECT id, 'old ' || id FROM generate_series(1, 20) id""");
        pool = new HikariDataSource();
        pool.setDataSource(APPLICATION);
        pool.setMaximumPoolSize(3 * Connections.POOL_SIZE);
        pool.setMinimumIdle(2);
        here = builder().initialize(true).start();
        there = builder().publisher(false).start();
        names = here.cache("names", Long.class, String.class);
        namesThere = there.cache("names", Long.class, String.class);
        catchUp();
    }

    @AfterAll
    static void stop() {
        there.close();
        here.close();
        pool.close();
    }

    private static StandaloneBuilder builder() {
        return StandaloneFreshet.on(
                        pool,
                        Map.of("bootstrap.servers", SERVERS.kafka().bootstrapServers()),
                        RedisURI.create(SERVERS.redis().uri()))
                .namespace(NAMESPACE)
                // A busy machine must not turn hits into loads.
                .maxStaleness(Duration.ofSeconds(10));
    }

    @Test
    void anInvalidationCommitsWithItsTransaction() throws SQLException {
        assertThat(namesThere.get(1L, StandaloneFreshetTest::load)).isEqualTo("old 1");

        Version version = here.inTransaction(APPLICATION, connection -> {
                    rename(connection, 1, "new 1");
                    var write = names.invalidate(1L);
                    assertThat(names.get(1L, id -> load(connection, id))).isEqualTo("new 1");
                    assertThat(namesThere.get(1L, StandaloneFreshetTest::load)).isEqualTo("old 1");
                    return write;
                })
                .version();

        assertThat(namesThere.read(1L, StandaloneFreshetTest::load, version).value())
                .isEqualTo("new 1");
    }

    @Test
    void aStrongTransactionWaitsAfterGivingBackItsConnection() throws SQLException {
        CacheSettings strong = CacheSettings.builder()
                .consistency(CacheSettings.Consistency.STRONG)
                .build();
        MeterRegistry meters = new SimpleMeterRegistry();
        LongSupplier waits = () -> meters.get("freshet.writes.wait").timers().stream()
                .mapToLong(Timer::count)
                .sum();
        List<Long> waitsAtRelease = new ArrayList<>();
        try (StandaloneFreshet writer = builder()
                        .publisher(false)
                        .cache("unopened", strong)
                        .meters(meters)
                        .start();
                HikariDataSource application = new HikariDataSource()) {
            application.setDataSource(APPLICATION);
            application.setMaximumPoolSize(1);
            application.setMetricsTrackerFactory((name, statistics) -> new IMetricsTracker() {
                @Override
                public void recordConnectionUsageMillis(long millis) {
                    waitsAtRelease.add(waits.getAsLong());
                }
            });

            writer.inTransaction(application, connection -> writer.invalidateTags(List.of("any")));

            assertThat(waitsAtRelease).containsExactly(0L);
            assertThat(waits.getAsLong()).isOne();
        }
    }

    @Test
    void aPutAndTagsReachTheOtherNode() throws SQLException {
        namesThere.tagged((id, name) -> List.of("sale")).get(2L, StandaloneFreshetTest::load);

        here.inTransaction(APPLICATION, connection -> {
            rename(connection, 2, "new 2");
            rename(connection, 3, "new 3");
            names.put(3L, "new 3");
            return here.invalidateTags(List.of("sale"));
        });

        Await.until("the put has arrived", () -> "new 3".equals(namesThere.get(3L)));
        catchUp();
        assertThat(namesThere.get(2L, StandaloneFreshetTest::load)).isEqualTo("new 2");
    }

    @Test
    void aRollbackAnnouncesAndSharesNothing() {
        namesThere.get(4L, StandaloneFreshetTest::load);

        assertThatThrownBy(() -> here.inTransaction(APPLICATION, connection -> {
                    rename(connection, 4, "undone 4");
                    rename(connection, 5, "undone 5");
                    names.put(4L, "undone 4");
                    names.get(5L, id -> load(connection, id));
                    throw new SQLException("out of stock");
                }))
                .hasMessage("out of stock");

        catchUp();
        assertThat(namesThere.read(4L, StandaloneFreshetTest::load, null)).isEqualTo(new Read<>("old 4", Source.L1));
        assertThat(names.get(5L, StandaloneFreshetTest::load)).isEqualTo("old 5");
    }

    @Test
    void whatASavepointUndoesIsNotKept() throws SQLException {
        here.inTransaction(APPLICATION, connection -> {
            Savepoint savepoint = connection.setSavepoint();
            rename(connection, 6, "undone 6");
            names.put(6L, "undone 6");
            connection.rollback(savepoint);
            return null;
        });

        assertThat(names.get(6L, StandaloneFreshetTest::load)).isEqualTo("old 6");
        catchUp();
        assertThat(names.get(6L, StandaloneFreshetTest::load)).isEqualTo("old 6");
    }

    @Test
    void aFailedCommitKeepsNoPut() {
        assertThatThrownBy(() -> here.inTransaction(APPLICATION, connection -> {
                    rename(connection, 7, "old 8");
                    return names.put(7L, "old 8");
                }))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("duplicate key");

        assertThat(names.get(7L, StandaloneFreshetTest::load)).isEqualTo("old 7");
    }

    @Test
    void theBodyCanNeitherEndItsTransactionNorBeginAnother() {
        List<JdbcWork<Object>> misuses = List.of(
                connection -> {
                    connection.commit();
                    return null;
                },
                connection -> {
                    connection.rollback();
                    return null;
                },
                connection -> {
                    connection.setAutoCommit(true);
                    return null;
                },
                connection -> here.inTransaction(APPLICATION, inner -> null));

        for (JdbcWork<Object> misuse : misuses) {
            assertThatThrownBy(() -> here.inTransaction(APPLICATION, connection -> {
                        rename(connection, 9, "never");
                        return misuse.run(connection);
                    }))
                    .isInstanceOf(IllegalStateException.class);
            assertThat(load(9)).isEqualTo("old 9");
        }
    }

    @Test
    void aCacheHasItsOwnSettingsAndClosingEndsEveryLoop() {
        Set<Thread> before = loops();
        Duration hour = Duration.ofHours(1);
        try (StandaloneFreshet third = builder()
                .cache(
                        "brief",
                        CacheSettings.builder()
                                .ttl(Duration.ofMillis(1))
                                .absentTtl(hour)
                                .l1Bytes(1024)
                                .build())
                .start()) {
            FreshetCache<Long, String> brief = third.cache("brief", Long.class, String.class);
            brief.get(10L, StandaloneFreshetTest::load);

            Await.until("the entry has expired", () -> brief.get(10L) == null);
            assertThat(loops()).hasSizeGreaterThan(before.size());
        }
        Await.until("its threads have ended", () -> before.containsAll(loops()));
    }

    @Test
    void withoutInitializeAMissingTopicStopsIt() {
        assertThatThrownBy(() -> builder().namespace("t" + UUID.randomUUID()).start())
                .isInstanceOf(MisconfigurationException.class)
                .hasMessageContaining("topic");
    }

    private static Set<Thread> loops() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("freshet-(probe|follower|rounds|cleaner|sweeper)"))
                .collect(toSet());
    }

    private static void catchUp() {
        Version now = names.invalidate(-1L).version();
        for (StandaloneFreshet node : List.of(here, there)) {
            Await.until("the node has applied " + now, () -> {
                Version applied = node.freshness().applied();
                return applied != null
                        && applied.number() >= now.number()
                        && !node.freshness().degraded();
            });
        }
    }

    private static void rename(Connection connection, long id, String name) throws SQLException {
        try (PreparedStatement update = connection.prepareStatement("UPDATE item SET name = ? WHERE id = ?")) {
            update.setString(1, name);
            update.setLong(2, id);
            update.executeUpdate();
        }
    }

    private static String load(long id) {
        try (Connection connection = APPLICATION.getConnection()) {
            return load(connection, id);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String load(Connection connection, long id) {
        try (Statement query = connection.createStatement();
                ResultSet row = query.executeQuery("SELECT name FROM item WHERE id = " + id)) {
            return row.next() ? row.getString(1) : null;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
