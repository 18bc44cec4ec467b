package io.freshet.setup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.Codecs;
import io.freshet.feed.Feed;
import io.freshet.log.Namespace;
import io.freshet.node.CacheSettings;
import io.freshet.node.DefaultSettings;
import io.freshet.node.Likeness;
import io.freshet.node.LoadLimits;
import io.freshet.node.Node;
import io.freshet.node.NodeSettings;
import io.freshet.node.Tapped;
import io.freshet.publisher.Publisher;
import io.freshet.publisher.PublisherSettings;
import io.freshet.runtime.Timing;
import io.freshet.values.DefaultCodecs;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** The settings of a {@link StandaloneFreshet}. They start as {@link DefaultSettings} has them. */
public final class StandaloneBuilder {
    private final DataSource pool;
    private final Map<String, Object> kafka;
    private final RedisServers redis;
    private final Map<String, CacheSettings> caches = new HashMap<>();
    private final List<Feed> feeds = new ArrayList<>();

    private Namespace namespace = new Namespace(DefaultSettings.NAMESPACE);
    private String application = "";
    private boolean initialize;
    private boolean publishes = true;
    private boolean hints = true;
    private boolean losslessDatabase;
    private Timing timing = new Timing(Duration.ofSeconds(DefaultSettings.MAX_STALENESS_SECONDS));
    private LoadLimits loads = LoadLimits.defaults();
    private UnaryOperator<Runnable> context = UnaryOperator.identity();
    private CacheSettings defaults = CacheSettings.builder().build();
    private Codecs codecs = new DefaultCodecs(requireNonNullElse(
            Thread.currentThread().getContextClassLoader(), requireNonNull(StandaloneBuilder.class.getClassLoader())));
    private MeterRegistry registry = new CompositeMeterRegistry();

    StandaloneBuilder(DataSource pool, Map<String, Object> kafka, RedisServers redis) {
        this.pool = pool;
        this.kafka = kafka;
        this.redis = redis;
    }

    /** Processes that cache the same data must share it. */
    public StandaloneBuilder namespace(String name) {
        namespace = new Namespace(name);
        return this;
    }

    /** Nodes share Redis entries only if this is the same. They share invalidations regardless. */
    public StandaloneBuilder application(String name) {
        application = name;
        return this;
    }

    /** Whether to create the tables and the topic where they are missing. */
    public StandaloneBuilder initialize(boolean create) {
        initialize = create;
        return this;
    }

    /** Whether this node publishes when no other process does. */
    public StandaloneBuilder publisher(boolean enabled) {
        publishes = enabled;
        return this;
    }

    /** Whether no restart or failover of the database loses a commit, so that caches may stay warm through one. */
    public StandaloneBuilder losslessDatabase(boolean lossless) {
        losslessDatabase = lossless;
        return this;
    }

    /** Whether this node sends word of its writes through Redis, ahead of the log, and listens for that of others. */
    public StandaloneBuilder hints(boolean enabled) {
        hints = enabled;
        return this;
    }

    public StandaloneBuilder maxStaleness(Duration bound) {
        timing = new Timing(bound);
        return this;
    }

    public StandaloneBuilder loads(LoadLimits limits) {
        loads = limits;
        return this;
    }

    /** Carries a reader's thread-bound state to a load on one of Freshet's threads. It is called on the reader's. */
    public StandaloneBuilder context(UnaryOperator<Runnable> carrier) {
        context = carrier;
        return this;
    }

    /** For every cache that has no settings of its own. */
    public StandaloneBuilder defaults(CacheSettings settings) {
        defaults = settings;
        return this;
    }

    public StandaloneBuilder cache(String name, CacheSettings settings) {
        caches.put(name, settings);
        return this;
    }

    /** Lets changes to a table invalidate, whoever makes them. */
    public StandaloneBuilder feed(Feed feed) {
        feeds.add(feed);
        return this;
    }

    public StandaloneBuilder codecs(Codecs replacement) {
        codecs = replacement;
        return this;
    }

    public StandaloneBuilder meters(MeterRegistry target) {
        registry = target;
        return this;
    }

    /**
     * Checks the servers and starts. A Redis or Kafka that is down is no error.
     *
     * @throws io.freshet.MisconfigurationException for anything that a person must put right
     */
    public StandaloneFreshet start() {
        Map<String, CacheSettings> named = Map.copyOf(caches);
        CacheSettings others = defaults;
        boolean anyStrong = Stream.concat(Stream.of(others), named.values().stream())
                .anyMatch(cache -> cache.consistency() == CacheSettings.Consistency.STRONG);
        JdbcTransactions transactions = new JdbcTransactions();
        Connections connections = new Connections(namespace, initialize, pool, kafka, redis, hints);
        Publisher publisher = null;
        MappedTables tables = null;
        try {
            tables = connections.watch(List.copyOf(feeds), timing, registry);
            Tapped tapped = Tapped.by(tables.taps(), Likeness.of(tables.taps()));
            NodeSettings settings = new NodeSettings(
                    application,
                    timing,
                    loads,
                    name -> named.getOrDefault(name, others),
                    anyStrong,
                    tapped,
                    codecs,
                    context);
            // Started first, since the node waits for a round and this may be the only publisher.
            publisher = publishes
                    ? connections.startPublisher(new PublisherSettings(timing, losslessDatabase), registry)
                    : null;
            Node node = connections.startNode(settings, transactions, registry);
            return new StandaloneFreshet(connections, tables, publisher, node, transactions);
        } catch (RuntimeException | Error failure) {
            try (connections;
                    MappedTables watched = tables;
                    Publisher started = publisher) {
                throw failure;
            }
        }
    }
}
