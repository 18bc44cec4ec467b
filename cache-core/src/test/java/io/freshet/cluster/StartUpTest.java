package io.freshet.cluster;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static io.freshet.cluster.Cluster.until;
import static io.lettuce.core.protocol.CommandType.EVAL;
import static io.lettuce.core.protocol.CommandType.EVALSHA;
import static io.lettuce.core.protocol.CommandType.GETRANGE;
import static io.lettuce.core.protocol.CommandType.MGET;
import static io.lettuce.core.protocol.CommandType.PEXPIRE;
import static io.lettuce.core.protocol.CommandType.SELECT;
import static io.lettuce.core.protocol.CommandType.SET;
import static io.lettuce.core.protocol.CommandType.SETRANGE;
import static io.lettuce.core.protocol.CommandType.TIME;
import static io.lettuce.core.protocol.CommandType.UNLINK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import io.freshet.MisconfigurationException;
import io.freshet.Read;
import io.freshet.postgres.PostgresNames;
import io.freshet.postgres.PostgresSchema;
import io.freshet.setup.Connections;
import io.freshet.testing.Link;
import io.freshet.testing.Ports;
import io.lettuce.core.AclSetuserArgs;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartUpTest {

    private final Cluster cluster = new Cluster();
    private final String kafka = cluster.servers.kafka().bootstrapServers();
    private final String redis = cluster.servers.redis().uri();

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    private static MisconfigurationException refusal(ThrowingCallable startUp) {
        MisconfigurationException refusal = catchThrowableOfType(MisconfigurationException.class, startUp);
        assertThat(refusal).isNotNull();
        return refusal;
    }

    private static String printedSql(MisconfigurationException refusal) {
        return refusal.action().substring(refusal.action().indexOf("\n\n"));
    }

    private HikariDataSource asNewRole() {
        String role = "\"Role " + cluster.database + '"';
        cluster.sql("CREATE ROLE " + role + " LOGIN PASSWORD 'secret'");
        HikariDataSource pool = cluster.pool(cluster.servers.postgres().jdbcUrl(cluster.database));
        pool.setUsername(role.replace("\"", ""));
        pool.setPassword("secret");
        return pool;
    }

    @Test
    void theSqlPrintedForMissingTablesIsAllThatAPlainRoleNeeds() {
        HikariDataSource pool = asNewRole();
        assertThat(refusal(() -> PostgresSchema.require(pool, true)).problem()).contains("could not be created");
        MisconfigurationException refusal = refusal(() -> PostgresSchema.require(pool, false));
        assertThat(refusal.action()).contains("freshet.initialize=true");

        cluster.sql(printedSql(refusal));

        Connections connections = cluster.connect(pool, kafka, redis, true);
        cluster.publisher(connections);
        TestNode node = cluster.node(connections);
        node.awaitApplied(node.rename(1, "new"));
        until(() -> cluster.query("SELECT count(*) FROM freshet_log.outbox").equals("0"));
    }

    @Test
    void missingGrantsArePrinted() {
        PostgresSchema.require(cluster.application, true);
        HikariDataSource pool = asNewRole();
        MisconfigurationException refusal = refusal(() -> PostgresSchema.require(pool, true));
        assertThat(refusal.problem()).contains("may not use");

        cluster.sql(printedSql(refusal));

        PostgresSchema.require(pool, false);
        cluster.sql("REVOKE ALL ON FUNCTION freshet_log.own_counter FROM PUBLIC, "
                + PostgresNames.quote(pool.getUsername()));
        assertThat(refusal(() -> PostgresSchema.require(pool, false)).problem()).contains("may not use");
    }

    @Test
    void processesThatStartTogetherCreateTheTablesOnce() {
        Stream.generate(() -> CompletableFuture.runAsync(
                        () -> PostgresSchema.require(cluster.application, true), job -> new Thread(job).start()))
                .limit(6)
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(cluster.query("SELECT count(*) FROM freshet_log.format")).isEqualTo("1");
    }

    @Test
    void aRoleNamedFreshetKeepsItsDefaultSchema() {
        PostgresSchema.require(cluster.application, true);

        assertThat(cluster.query("SELECT current_user || ' ' || current_schema"))
                .isEqualTo("freshet public");
    }

    @Test
    void tablesOfALaterFormatAreRefused() {
        PostgresSchema.require(cluster.application, true);
        cluster.sql("UPDATE freshet_log.format SET version = 2");

        assertThat(refusal(cluster::connect).problem()).contains("format 2");
    }

    @Test
    void aDatabaseThatIsDownIsRefused() {
        HikariDataSource nowhere = cluster.pool("jdbc:postgresql://127.0.0.1:" + Ports.free() + "/none");

        assertThat(refusal(() -> PostgresSchema.require(nowhere, true)).problem())
                .contains("refused");
    }

    @Test
    void aMissingTopicIsRefused() {
        PostgresSchema.require(cluster.application, true);

        assertThat(refusal(() -> cluster.connect(kafka, redis, false)).action())
                .contains("--topic " + cluster.namespace.topic() + " --partitions 1");
    }

    @Test
    void theCreatedTopicTakesRecordsFromAClockThatIsDaysAhead() throws Exception {
        cluster.connect(kafka, redis, true);
        long ahead = Instant.now().plus(Duration.ofDays(2)).toEpochMilli();

        try (Producer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", kafka), new StringSerializer(), new StringSerializer())) {
            RecordMetadata stored = producer.send(new ProducerRecord<>(cluster.namespace.topic(), 0, ahead, null, ""))
                    .get();
            assertThat(stored.timestamp()).isLessThan(ahead);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "3, cleanup.policy, delete, 3 partitions",
        "1, cleanup.policy, compact, compacted",
        "1, max.message.bytes, 1000, only 1000 bytes"
    })
    void anUnfitTopicIsRefused(int partitions, String setting, String value, String problem) throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka))) {
            NewTopic topic = new NewTopic(cluster.namespace.topic(), partitions, (short) 1);
            admin.createTopics(List.of(topic.configs(Map.of(setting, value))))
                    .all()
                    .get();
            until(() -> admin.listTopics().names().get().contains(topic.name()));
        }

        assertThat(refusal(cluster::connect).problem()).contains(problem);
    }

    @Test
    void aKafkaAddressThatDoesNotResolveIsAnOutage() {
        // Half an IPv6 address fails to resolve without asking a name server.
        Connections connections = cluster.connect("[1:2]:9092", redis, true);
        TestNode node = cluster.start(connections, "test");

        assertThat(node.node.freshness().degraded()).isTrue();
        assertThat(node.read(1).value()).isEqualTo("old");
    }

    @Test
    void aMalformedKafkaAddressIsRefused() {
        assertThat(refusal(() -> cluster.connect("127.0.0.1", redis, true)).problem())
                .contains("bootstrap.servers");
    }

    @Test
    void aRedisUserWithTheDocumentedRightsIsEnough() {
        String user = cluster.database;
        AclSetuserArgs rights =
                AclSetuserArgs.Builder.on().addPassword("secret").keyPattern("freshet:*");
        Stream.of(MGET, GETRANGE, SET, SETRANGE, PEXPIRE, UNLINK, EVAL, EVALSHA, TIME, SELECT)
                .forEach(rights::addCommand);
        cluster.redis(commands -> commands.aclSetuser(user, rights));
        Connections connections = cluster.connect(kafka, redis.replace("//", "//" + user + ":secret@"), true);
        cluster.publisher(connections);
        TestNode node = cluster.node(connections);

        node.read(1);
        cluster.awaitInRedis(1);
        cluster.awaitSwept(node.rename(1, "new"));
    }

    @Test
    void aRedisDatabaseThatDoesNotExistIsRefused() {
        assertThat(refusal(() -> cluster.connect(kafka, redis + "/99", true)).problem())
                .contains("DB index");
    }

    @Test
    void wrongRedisCredentialsAreRefused() {
        String stranger = redis.replace("redis://", "redis://stranger:secret@");

        assertThat(refusal(() -> cluster.connect(kafka, stranger, true)))
                .hasMessageContaining("WRONGPASS")
                .hasMessageNotContaining("secret");
    }

    @Test
    void withoutKafkaAndRedisANodeWorksAndLaterBecomesFresh() {
        Link toKafka = cluster.own(cluster.servers.kafka().link());
        Link toRedis = cluster.own(cluster.servers.redis().link());
        toKafka.cut();
        toRedis.cut();
        Connections connections = cluster.connect(
                cluster.servers.kafka().bootstrapServers(toKafka),
                cluster.servers.redis().uri(toRedis),
                true);
        cluster.publisher(connections);
        TestNode node = cluster.start(connections, "test");

        assertThat(node.node.freshness().degraded()).isTrue();
        assertThat(node.read(1).value()).isEqualTo("old");
        node.rename(1, "new");
        assertThat(node.read(1)).isEqualTo(new Read<>("new", DATABASE));
        until(() -> node.read(1).source() == L1);

        toKafka.restore();
        toRedis.restore();
        node.awaitFresh();
        until(connections::isRedisAvailable);
        node.read(2);
        cluster.awaitInRedis(2);
    }
}
