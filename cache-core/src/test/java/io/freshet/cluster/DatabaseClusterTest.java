package io.freshet.cluster;

import static io.freshet.Source.L1;
import static io.freshet.cluster.Cluster.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Read;
import io.freshet.Version;
import io.freshet.node.CacheSettings;
import io.freshet.node.CacheSettings.Consistency;
import io.freshet.publisher.Publisher;
import io.freshet.setup.Connections;
import io.freshet.testing.Link;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Nodes and publishers, in what depends on the database. */
@ParameterizedClass
@EnumSource
class DatabaseClusterTest {

    private final Cluster cluster;
    private final Dialect dialect;

    DatabaseClusterTest(Dialect dialect) {
        this.dialect = dialect;
        cluster = new Cluster(dialect);
    }

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @Test
    void aTransactionThatCommitsAfterLaterOnesIsNotLost() throws Exception {
        cluster.publisher();
        TestNode node = cluster.node();
        node.read(1);
        Connection early = cluster.begin(
                "UPDATE item SET name = 'new' WHERE id = 1",
                dialect.call("invalidate", "'" + cluster.namespace.name() + "', 'items', '1'"));
        node.catchUp();
        until(cluster::outboxIsEmpty);
        assertThat(node.read(1)).isEqualTo(new Read<>("old", L1));

        early.commit();

        node.catchUp();
        assertThat(node.read(1).value()).isEqualTo("new");
        until(cluster::outboxIsEmpty);
    }

    @Test
    void aBacklogTooLargeForARecordClearsOnlyTheCacheThatCausedIt() {
        cluster.publisher();
        TestNode node = cluster.node();
        FreshetCache<Long, String> flooded = node.node.cache("flooded", KeyCodec.of(Long.class), Codec.text());
        flooded.get(0L, key -> "not among the keys");
        node.read(1);
        node.read(2);

        cluster.sql(cluster.appendSql("CASE n WHEN 1 THEN 'items' ELSE 'flooded' END", "concat(n)", 40_000));

        node.catchUp();
        node.awaitFresh();
        assertThat(flooded.get(0L)).isNull();
        assertThat(node.items.get(1L)).isNull();
        assertThat(node.read(2).source()).isEqualTo(L1);
        until(cluster::outboxIsEmpty);
    }

    @Test
    void aBacklogInVeryManyCachesClearsThemAll() {
        cluster.publisher();
        TestNode node = cluster.node();
        node.read(1);

        cluster.sql(cluster.appendSql("concat(n)", "repeat('k', 100000)", 40));

        node.catchUp();
        assertThat(node.items.get(1L)).isNull();
        until(cluster::outboxIsEmpty);
    }

    @Test
    void aSuccessorPublishesWhatWaitedAndRemembersTheClears() {
        Publisher first = cluster.publisher();
        TestNode node = cluster.node();
        // Only an entry that is younger than its mark could pass for current.
        cluster.awaitSwept(node.applied());
        node.read(1);
        cluster.awaitInRedis(1);
        cluster.rename(1, "new");
        node.awaitApplied(node.items.clear().version());
        first.close();
        Version waiting = node.rename(2, "new");

        cluster.publisher();

        node.awaitApplied(waiting);
        assertThat(node.gaps()).isZero();
        cluster.awaitSwept(cluster.outlastReplay(node));
        assertThat(cluster.node().read(1).value()).isEqualTo("new");
    }

    @Test
    void everyNodeAcknowledgesAStrongWrite() {
        cluster.cache = CacheSettings.builder().consistency(Consistency.STRONG).build();
        cluster.publisher();
        TestNode writer = cluster.node();
        TestNode reader = cluster.node();

        for (int i = 0; i < 10; i++) {
            reader.read(1);
            writer.rename(1, "name" + i);
            assertThat(reader.read(1).value()).isEqualTo("name" + i);
        }

        assertThat(writer.meters
                        .get("freshet.writes.wait")
                        .tag("outcome", "acknowledged")
                        .timer()
                        .count())
                .isPositive();
    }

    @Test
    void connectionsToAServerThatIsNotWritableProveNothing() {
        cluster.publisher();
        TestNode node = cluster.node();
        boolean postgres = dialect == Dialect.POSTGRES;
        String alter = "ALTER DATABASE " + cluster.database;
        String other = postgres ? "postgres" : "mysql";
        try {
            cluster.server.execute(
                    other, postgres ? alter + " SET default_transaction_read_only = on" : "SET GLOBAL read_only = ON");
            if (postgres) {
                cluster.server.execute(
                        other,
                        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '%s'"
                                .formatted(cluster.database));
            }
            node.awaitDegraded();
        } finally {
            // On PostgreSQL, sessions that are already open stay read-only and must be replaced.
            cluster.server.execute(other, postgres ? alter + " RESET ALL" : "SET GLOBAL read_only = OFF");
        }

        node.awaitFresh();
    }

    @Test
    void aCounterThatGoesBackStartsANewLog() {
        cluster.publisher();
        TestNode node = cluster.node();
        until(() -> node.applied().number() > 5);
        long oldLog = node.applied().logId();

        assertStartsColdAfter(
                node, () -> cluster.sql("UPDATE " + dialect.own("counter") + " SET claimed = 1, published = 0"));

        until(() -> cluster.redisKeys(String.format("%016x:{*}", oldLog)).isEmpty());
    }

    @Test
    void aRestoreIntoTheSameServerStartsANewLogEvenIfTheDatabaseIsSaidToBeLossless() {
        cluster.losslessDatabase = true;
        Publisher first = cluster.publisher();
        String restore = dialect == Dialect.POSTGRES ? """
                BEGIN; LOCK freshet_log.counter; CREATE TEMP TABLE dump AS TABLE freshet_log.counter;
                TRUNCATE freshet_log.counter; INSERT INTO freshet_log.counter TABLE dump; COMMIT""" : """
                CREATE TABLE dump LIKE freshet_counter; INSERT INTO dump SELECT * FROM freshet_counter;
                RENAME TABLE freshet_counter TO replaced, dump TO freshet_counter""";

        assertStartsColdAfter(cluster.node(), () -> {
            // So the counter does not go back, and only the incarnation tells.
            first.close();
            cluster.sql(restore);
            cluster.publisher();
        });
    }

    @Test
    void aBackendsCrashStartsANewLogAlthoughPostgresKeepsItsStartTime() {
        assumeTrue(
                dialect == Dialect.POSTGRES && Integer.parseInt(cluster.query("SHOW server_version_num")) >= 150_000);
        cluster.publisher();
        String crash =
                "DO $$ BEGIN EXECUTE format('COPY (SELECT) TO PROGRAM ''kill -9 %s''', pg_backend_pid()); END $$";
        assertStartsColdAfter(
                cluster.node(),
                () -> assertThatThrownBy(() -> cluster.sql(crash)).isNotNull());
    }

    @Test
    void aRestartStartsANewLog() {
        cluster.publisher();

        assertStartsColdAfter(cluster.node(), cluster.server::restart);
    }

    @Test
    void aLosslessDatabaseKeepsItsLogAndItsWaitingRowsThroughARestart() {
        cluster.losslessDatabase = true;
        Publisher first = cluster.publisher();
        TestNode node = cluster.node();
        node.read(1);
        node.read(2);
        first.close();
        Version waiting = node.rename(1, "new");
        cluster.server.restart();
        cluster.publisher();

        node.awaitApplied(waiting);
        node.awaitFresh();
        Cluster.eventually().ignoreExceptions().until(() -> cluster.query("SELECT 1") != null);
        assertThat(node.read(1).value()).isEqualTo("new");
        assertThat(node.read(2).source()).isEqualTo(L1);
    }

    @Test
    void aNodeThatMissedTheLastRoundsRidesOutKafka() {
        try (Link toPublisher = cluster.servers.kafka().link();
                Link toNode = cluster.servers.kafka().link()) {
            Publisher publisher = cluster.publisher(through(toPublisher));
            TestNode node = cluster.node(through(toNode));
            List.of(1, 2, 3).forEach(node::read);
            toNode.silence();
            Version missed = announce(node, 1);
            until(() -> publisher.published() != null && publisher.published().number() >= missed.number());
            toPublisher.silence();
            announce(node, 2);

            until(() -> node.node.freshness().riding() && node.items.get(2L) == null);
            assertThat(node.read(1).value()).isEqualTo("new");
            assertThat(node.read(2).value()).isEqualTo("new");
            until(() -> node.items.get(3L) != null);
            assertThat(node.gaps()).isZero();
        }
    }

    private Connections through(Link kafka) {
        return cluster.connect(
                cluster.servers.kafka().bootstrapServers(kafka),
                cluster.servers.redis().uri(),
                true);
    }

    /** As another node's write. */
    private Version announce(TestNode node, long id) {
        cluster.rename(id, "new");
        cluster.query(dialect.call("invalidate", "'" + cluster.namespace.name() + "', 'items', '" + id + "'"));
        return node.connections.database().outbox().read().covering();
    }

    private void assertStartsColdAfter(TestNode node, Runnable fault) {
        node.read(1);
        cluster.awaitInRedis(1);
        long oldLog = node.applied().logId();
        cluster.awaitSwept(node.applied());
        cluster.rename(1, "never announced");

        fault.run();

        until(() -> node.applied() != null && node.applied().logId() != oldLog);
        Cluster.eventually().ignoreExceptions().until(() -> cluster.query("SELECT 1") != null);
        assertThat(node.read(1).value()).isEqualTo("never announced");
    }
}
