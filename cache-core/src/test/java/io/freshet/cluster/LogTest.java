package io.freshet.cluster;

import static io.freshet.Source.L1;
import static io.freshet.cluster.Cluster.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Read;
import io.freshet.Version;
import io.freshet.kafka.KafkaLog;
import io.freshet.publisher.Publisher;
import io.freshet.testing.Link;
import io.freshet.testing.Postgres;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The way from the outbox to a node, when PostgreSQL, Kafka or a publisher misbehave. */
class LogTest {

    private final Cluster cluster = new Cluster();
    private final Map<String, Object> kafka =
            Map.of("bootstrap.servers", cluster.servers.kafka().bootstrapServers());

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    private String insertRows(String cache, String keyExpression, int count) {
        return "INSERT INTO freshet_log.outbox (namespace, cache, keys) SELECT '%s', '%s', %s FROM generate_series(1, %d) n"
                .formatted(cluster.namespace.name(), cache, keyExpression, count);
    }

    /** Returns once the node has applied every write so far. */
    private static void catchUp(TestNode node) {
        node.awaitApplied(node.items.invalidate(-1L).version());
    }

    private void awaitEmptyOutbox() {
        until(() -> cluster.query("SELECT count(*) FROM freshet_log.outbox").equals("0"));
    }

    @Test
    void aTransactionThatCommitsAfterLaterOnesIsNotLost() throws Exception {
        cluster.publisher();
        TestNode node = cluster.node();
        node.read(1);
        try (Connection early = cluster.application.getConnection();
                Statement statement = early.createStatement()) {
            early.setAutoCommit(false);
            statement.execute("UPDATE item SET name = 'new' WHERE id = 1");
            statement.execute(insertRows("items", "'1'", 1));
            catchUp(node);
            awaitEmptyOutbox();
            assertThat(node.read(1)).isEqualTo(new Read<>("old", L1));

            early.commit();
        }

        catchUp(node);
        assertThat(node.read(1).value()).isEqualTo("new");
        awaitEmptyOutbox();
    }

    @Test
    void aBacklogTooLargeForARecordClearsOnlyTheCacheThatCausedIt() {
        cluster.publisher();
        TestNode node = cluster.node();
        FreshetCache<Long, String> flooded = node.node.cache("flooded", KeyCodec.of(Long.class), Codec.text());
        flooded.get(0L, key -> "not among the keys");
        node.read(1);
        node.read(2);

        cluster.sql(insertRows("flooded", "n::text", 200_000) + "; " + insertRows("items", "'1'", 1));

        catchUp(node);
        assertThat(flooded.get(0L)).isNull();
        assertThat(node.items.get(1L)).isNull();
        assertThat(node.read(2).source()).isEqualTo(L1);
        awaitEmptyOutbox();
    }

    @Test
    void aBacklogInVeryManyCachesClearsThemAll() {
        cluster.publisher();
        TestNode node = cluster.node();
        node.read(1);

        cluster.sql("INSERT INTO freshet_log.outbox (namespace, cache, keys) SELECT '%s', n::text, repeat('k', 100000) "
                        .formatted(cluster.namespace.name())
                + "FROM generate_series(1, 40) n");

        catchUp(node);
        assertThat(node.items.get(1L)).isNull();
        awaitEmptyOutbox();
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
    void aPublisherThatCannotReachKafkaLeavesTheLogToOneThatCan() {
        Link link = cluster.own(cluster.servers.kafka().link());
        Publisher cutOff = cluster.publisher(cluster.connect(
                cluster.servers.kafka().bootstrapServers(link),
                cluster.servers.redis().uri(),
                true));
        TestNode node = cluster.node();
        Publisher healthy = cluster.publisher();

        link.silence();

        node.awaitApplied(node.rename(1, "new"));
        until(() -> cutOff.published() == null && healthy.published() != null);
    }

    @Test
    void aProcessThatMayDescribeTheTopicButNotWriteIsNotPrepared() {
        KafkaLog log = cluster.own(new KafkaLog(
                Map.of("bootstrap.servers", kafka.get("bootstrap.servers"), "buffer.memory", "1"),
                cluster.namespace,
                true));

        assertThatRuntimeException().isThrownBy(log::prepare).withMessageContaining("send a round");
    }

    @Test
    void connectionsToAServerThatIsNotWritableProveNothingAndAreReplaced() {
        cluster.publisher();
        TestNode node = cluster.node();
        Postgres postgres = cluster.servers.postgres();
        postgres.execute("postgres", "ALTER DATABASE " + cluster.database + " SET default_transaction_read_only = on");
        postgres.execute(
                "postgres",
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '" + cluster.database + "'");
        node.awaitDegraded();

        // Sessions that are already open stay read-only.
        postgres.execute("postgres", "ALTER DATABASE " + cluster.database + " RESET ALL");

        node.awaitFresh();
    }

    @Test
    void aGarbageRecordHarmsNothing() {
        cluster.publisher();
        TestNode node = cluster.node();
        node.read(1);

        cluster.own(new KafkaLog(kafka, cluster.namespace, false)).append(new byte[100]);

        catchUp(node);
        assertThat(node.read(1).source()).isEqualTo(L1);
    }

    @Test
    void aNodeThatMissedRecordsOfADeletedTopicStartsCold() throws Exception {
        cluster.publisher();
        TestNode writer = cluster.node();
        Link link = cluster.own(cluster.servers.kafka().link());
        TestNode cutOff = cluster.node(cluster.connect(
                cluster.servers.kafka().bootstrapServers(link),
                cluster.servers.redis().uri(),
                false));
        cutOff.read(1);
        link.cut();
        writer.awaitApplied(writer.rename(1, "new"));
        try (Admin admin = Admin.create(kafka)) {
            admin.deleteTopics(List.of(cluster.namespace.topic())).all().get();
        }
        catchUp(writer);

        link.restore();

        catchUp(cutOff);
        cutOff.awaitFresh();
        assertThat(cutOff.gaps()).isPositive();
        assertThat(cutOff.read(1).value()).isEqualTo("new");
    }

    @Test
    void aCounterThatGoesBackStartsANewLog() {
        cluster.publisher();
        TestNode node = cluster.node();
        until(() -> node.applied().number() > 5);

        assertStartsColdAfter(node, "UPDATE freshet_log.counter SET claimed = 1, published = 0");
    }

    @Test
    void aRestoreIntoTheSameServerStartsANewLog() {
        cluster.publisher();

        assertStartsColdAfter(cluster.node(), """
                BEGIN; LOCK freshet_log.counter; CREATE TEMP TABLE dump AS TABLE freshet_log.counter;
                TRUNCATE freshet_log.counter; INSERT INTO freshet_log.counter TABLE dump; COMMIT""");
    }

    private void assertStartsColdAfter(TestNode node, String sql) {
        node.read(1);
        cluster.awaitInRedis(1);
        long oldLog = node.applied().logId();
        cluster.awaitSwept(node.applied());
        cluster.rename(1, "never announced");

        cluster.sql(sql);

        until(() -> node.applied() != null && node.applied().logId() != oldLog);
        assertThat(node.read(1).value()).isEqualTo("never announced");
        until(() -> cluster.redisKeys(String.format("%016x:{*}", oldLog)).isEmpty());
    }
}
