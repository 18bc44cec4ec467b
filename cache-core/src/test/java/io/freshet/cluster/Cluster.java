package io.freshet.cluster;

import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.freshet.Codec;
import io.freshet.Version;
import io.freshet.database.LogDatabase;
import io.freshet.log.Log;
import io.freshet.log.Namespace;
import io.freshet.node.CacheSettings;
import io.freshet.node.LoadLimits;
import io.freshet.node.NodeSettings;
import io.freshet.publisher.Publisher;
import io.freshet.publisher.PublisherSettings;
import io.freshet.runtime.Timing;
import io.freshet.setup.Connections;
import io.freshet.setup.LogDatabases;
import io.freshet.setup.RedisServers;
import io.freshet.testing.DatabaseServer;
import io.freshet.testing.Servers;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.core.ConditionFactory;

/** A namespace of its own on the real servers, with a table {@code item(id, name)} and any nodes and publishers. */
final class Cluster implements AutoCloseable {

    static final Timing TIMING = new Timing(Duration.ofSeconds(2));
    static final CacheSettings CACHE =
            CacheSettings.builder().absentTtl(Duration.ofMinutes(1)).build();

    private static final RedisClient REDIS = RedisClient.create();

    final Servers servers = Servers.shared();
    final Namespace namespace = new Namespace("t" + UUID.randomUUID());
    final Dialect dialect;
    final DatabaseServer server;
    final String database;
    final DataSource application;

    /** For the nodes that start from now on. */
    CacheSettings cache = CACHE;

    LoadLimits loads = LoadLimits.defaults();
    boolean losslessDatabase;

    /** Off unless a test is about them, since they would hide an invalidation that the log has lost. */
    boolean hints;

    private final Deque<AutoCloseable> owned = new ArrayDeque<>();

    Cluster() {
        this(Dialect.POSTGRES);
    }

    Cluster(Dialect dialect) {
        this.dialect = dialect;
        server = dialect.server(servers);
        database = server.createDatabase();
        application = pool(server.jdbcUrl(database));
        sql("CREATE TABLE item (id bigint PRIMARY KEY, name text NOT NULL)");
        sql("INSERT INTO item SELECT n, 'old' FROM " + dialect.numbers(1000));
    }

    static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(45))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .pollInSameThread();
    }

    static void until(Callable<Boolean> condition) {
        eventually().until(condition);
    }

    <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    HikariDataSource pool(String url) {
        HikariDataSource pool = own(new HikariDataSource());
        pool.setJdbcUrl(url);
        pool.setUsername(server.username());
        pool.setPassword(server.password());
        pool.setMaximumPoolSize(Connections.POOL_SIZE);
        pool.setMinimumIdle(1);
        pool.setConnectionTimeout(5000);
        return pool;
    }

    Connections connect() {
        return connect(servers.kafka().bootstrapServers(), servers.redis().uri(), true);
    }

    Connections connect(String kafka, String redis, boolean initialize) {
        return connect(pool(server.jdbcUrl(database)), kafka, redis, initialize);
    }

    Connections connect(DataSource pool, String kafka, String redis, boolean initialize) {
        return own(new Connections(
                namespace,
                initialize,
                pool,
                Map.of("bootstrap.servers", kafka),
                RedisServers.single(RedisURI.create(redis), SslOptions.create()),
                hints));
    }

    Publisher publisher() {
        return publisher(connect());
    }

    Publisher publisher(Connections connections) {
        return own(
                connections.startPublisher(new PublisherSettings(TIMING, losslessDatabase), new SimpleMeterRegistry()));
    }

    /** A node that is fresh. */
    TestNode node() {
        return node(connect());
    }

    TestNode node(Connections connections) {
        TestNode node = start(connections, "test");
        node.awaitFresh();
        return node;
    }

    TestNode start(Connections connections, String applicationName) {
        CacheSettings settingsNow = cache;
        NodeSettings settings = new NodeSettings(
                applicationName, TIMING, loads, name -> settingsNow, type -> Codec.text(), UnaryOperator.identity());
        return own(new TestNode(this, connections, settings));
    }

    void sql(String sql) {
        server.execute(database, sql);
    }

    /** The first column of the first row as text, or null. */
    String query(String sql) {
        try (Connection connection = application.getConnection();
                Statement statement = connection.createStatement();
                ResultSet row = statement.execute(sql) ? statement.getResultSet() : null) {
            return row != null && row.next() ? row.getString(1) : null;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    void rename(long id, String name) {
        query("UPDATE item SET name = '" + name + "' WHERE id = " + id);
    }

    /** One statement that adds outbox rows for {@code n} from 1 to the count. It takes two SQL expressions. */
    String appendSql(String cache, String keys, int count) {
        String rows = "SELECT '%s', %s, %s FROM %s".formatted(namespace.name(), cache, keys, dialect.numbers(count));
        if (dialect == Dialect.POSTGRES) {
            return "INSERT INTO freshet_log.outbox (namespace, cache, keys) " + rows;
        }
        if (query("SHOW TABLES LIKE 'appended'") == null) {
            sql("CREATE TABLE appended (namespace text, cache text, key_lines longtext)");
            query("""
                    CREATE TRIGGER append AFTER INSERT ON appended FOR EACH ROW
                    CALL freshet_append(NEW.namespace, 0, NEW.cache, NEW.key_lines, FALSE)""");
        }
        return "INSERT INTO appended " + rows;
    }

    /** A connection in a transaction, which is rolled back at the end unless the test commits it. */
    Connection begin(String... statements) throws SQLException {
        Connection connection = own(server.dataSource(database).getConnection());
        connection.setAutoCommit(false);
        execute(connection, statements);
        return connection;
    }

    static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String each : statements) {
                statement.execute(each);
            }
        }
    }

    /** The namespace's part of the database, with its tables. */
    LogDatabase install() {
        LogDatabase opened = LogDatabases.open(pool(server.jdbcUrl(database)), namespace);
        opened.requireTables(true);
        return opened;
    }

    boolean outboxIsEmpty() {
        return query("SELECT 1 FROM " + dialect.own("outbox") + " LIMIT 1") == null;
    }

    <T> T redis(Function<RedisCommands<String, byte[]>, T> commands) {
        try (StatefulRedisConnection<String, byte[]> connection = REDIS.connect(
                RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE),
                RedisURI.create(servers.redis().uri()))) {
            return commands.apply(connection.sync());
        }
    }

    List<String> redisKeys(String suffixPattern) {
        return redis(redis -> redis.keys("freshet:" + namespace.name() + ":*" + suffixPattern));
    }

    void awaitInRedis(long id) {
        until(() -> !redisKeys("}items," + id).isEmpty());
    }

    /** Waits until every bucket's mark has reached the version. */
    void awaitSwept(Version version) {
        until(() -> {
            List<String> marks = redisKeys(String.format("%016x:{*}", version.logId()));
            return marks.size() == 64
                    && redis(redis -> redis.mget(marks.toArray(String[]::new)).stream()
                            .allMatch(mark -> mark.hasValue()
                                    && ByteBuffer.wrap(mark.getValue()).getLong(8) >= version.number()));
        });
    }

    /** Pads the topic, so that a node that starts now replays nothing of what came before. */
    Version outlastReplay(TestNode node) {
        try (KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", servers.kafka().bootstrapServers()),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            for (int i = 0; i < Log.REPLAY; i++) {
                var unused = producer.send(new ProducerRecord<>(namespace.topic(), new byte[0]));
            }
        }
        return node.items.invalidate(-1L).version();
    }

    @Override
    public void close() throws Exception {
        while (!owned.isEmpty()) {
            owned.pop().close();
        }
    }
}
