package io.freshet.setup;

import static java.util.Objects.requireNonNullElse;

import io.freshet.database.JdbcOutbox;
import io.freshet.database.LogDatabase;
import io.freshet.feed.Feed;
import io.freshet.feed.TableWatch;
import io.freshet.kafka.KafkaLog;
import io.freshet.log.Namespace;
import io.freshet.node.Node;
import io.freshet.node.NodeSettings;
import io.freshet.node.Transactions;
import io.freshet.publisher.Publisher;
import io.freshet.publisher.PublisherSettings;
import io.freshet.redis.Redis;
import io.freshet.redis.RedisBuckets;
import io.freshet.redis.RedisEntries;
import io.freshet.redis.RedisHints;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Scheduler;
import io.freshet.runtime.ThreadScheduler;
import io.freshet.runtime.Timing;
import io.freshet.shared.Hints;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One process's connections to a namespace's servers. Close all that it has started before closing it. */
public final class Connections implements AutoCloseable {

    /** The size that the pool needs. */
    public static final int POOL_SIZE = JdbcOutbox.CONNECTIONS;

    /** A node that serves before it is fresh would go to the database for what Redis has. */
    private static final Duration FRESH_WAIT = Duration.ofSeconds(5);

    private final Clock clock = Clock.system();
    private final Scheduler scheduler = new ThreadScheduler();
    private final Namespace namespace;
    private final LogDatabase database;
    private final boolean initialize;
    private final KafkaLog log;
    private final Scheduler.Loop wallClockWatch;
    private final Redis redis;
    private final @Nullable RedisHints hints;
    private final AtomicBoolean hasNode = new AtomicBoolean();

    /**
     * Checks each server. A Redis or Kafka that is down is no error.
     *
     * @param initialize whether to create the tables and the topic where they are missing
     * @param pool {@link #POOL_SIZE} connections at READ COMMITTED that nothing else uses; it is not closed
     * @param kafka the addresses and security settings, as for an admin client
     * @param hinting whether to send hints and listen for them
     * @throws io.freshet.MisconfigurationException for anything that a person must put right
     */
    public Connections(
            Namespace namespace,
            boolean initialize,
            DataSource pool,
            Map<String, Object> kafka,
            RedisServers redisServers,
            boolean hinting) {
        this.namespace = namespace;
        this.initialize = initialize;
        database = LogDatabases.open(pool, namespace);
        database.requireTables(initialize);
        log = new KafkaLog(kafka, namespace, initialize);
        try {
            redis = new Redis(
                    redisServers.uris(), redisServers.cluster(), redisServers.ssl(), namespace, clock, scheduler);
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
        wallClockWatch = scheduler.repeat("wall-clock", log::watchWallClock);
        hints = hinting ? new RedisHints(redis, namespace, scheduler) : null;
    }

    /**
     * Checks the feeds' triggers, installs them if it may, and starts watching their tables.
     *
     * @throws io.freshet.MisconfigurationException for anything that a person must put right
     */
    public MappedTables watch(List<Feed> feeds, Timing timing, MeterRegistry registry) {
        return new MappedTables(
                new TableWatch(
                        feeds,
                        initialize,
                        database.catalogue(),
                        database.triggers(),
                        database.captureState(),
                        database.outbox(),
                        timing,
                        clock),
                scheduler,
                registry);
    }

    /** Starts a publisher as a standby. */
    public Publisher startPublisher(PublisherSettings settings, MeterRegistry registry) {
        return new Publisher(
                settings,
                database.claims(),
                log,
                new RedisBuckets(redis, namespace),
                requireNonNullElse(hints, Hints.NONE),
                clock,
                scheduler,
                new SecureRandom(),
                registry);
    }

    /** Starts this process's one node, and gives it a moment to become fresh if Kafka is there. */
    public Node startNode(NodeSettings settings, Transactions transactions, MeterRegistry registry) {
        if (hasNode.getAndSet(true)) {
            throw new IllegalStateException("These connections already have a node");
        }
        Node node = new Node(
                settings,
                database.outbox(),
                log,
                new RedisEntries(redis, namespace),
                requireNonNullElse(hints, Hints.NONE),
                transactions,
                clock,
                scheduler,
                new SecureRandom(),
                registry);
        Gauge.builder("freshet.redis.available", () -> redis.isAvailable() ? 1 : 0)
                .description("0 while any primary of Redis is left out")
                .register(registry);
        if (log.reachedAtStart()) {
            node.awaitFresh(FRESH_WAIT);
        }
        return node;
    }

    public LogDatabase database() {
        return database;
    }

    /** Whether all of Redis is in use. */
    public boolean isRedisAvailable() {
        return redis.isAvailable();
    }

    @Override
    public void close() {
        if (hints != null) {
            hints.close();
        }
        redis.close();
        wallClockWatch.close();
        log.close();
    }
}
