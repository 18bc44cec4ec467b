package io.freshet.setup;

import io.freshet.Codec;
import io.freshet.Codecs;
import io.freshet.Finding;
import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.Freshness;
import io.freshet.HotKey;
import io.freshet.KeyCodec;
import io.freshet.Watch;
import io.freshet.Write;
import io.freshet.node.Node;
import io.freshet.publisher.Publisher;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A node and its standby publisher, for an application without Spring. Thread-safe. */
public final class StandaloneFreshet implements Freshet, AutoCloseable {
    private final Connections connections;
    private final MappedTables tables;
    private final @Nullable Publisher publisher;
    private final Node node;
    private final JdbcTransactions transactions;

    StandaloneFreshet(
            Connections connections,
            MappedTables tables,
            @Nullable Publisher publisher,
            Node node,
            JdbcTransactions transactions) {
        this.connections = connections;
        this.tables = tables;
        this.publisher = publisher;
        this.node = node;
        this.transactions = transactions;
    }

    /**
     * Names the servers.
     *
     * @param pool {@link Connections#POOL_SIZE} connections to the primary, at READ COMMITTED. Give Freshet a pool of
     *     its own, so that a busy application cannot starve it. It is not closed.
     * @param kafka the addresses and security settings, as for an admin client
     * @param redis one server, or its Sentinels
     */
    public static StandaloneBuilder on(DataSource pool, Map<String, ?> kafka, RedisURI redis) {
        return on(pool, kafka, RedisServers.single(redis, SslOptions.create()));
    }

    /** The same, for a Redis Cluster or certificates of your own. */
    public static StandaloneBuilder on(DataSource pool, Map<String, ?> kafka, RedisServers redis) {
        return new StandaloneBuilder(pool, Map.copyOf(kafka), redis);
    }

    /**
     * Runs a transaction. This thread's invalidations, puts and tags commit or roll back with it, and what it loads is
     * shared only once it has committed.
     *
     * @param database the application's connections to the database that holds the outbox
     * @throws IllegalStateException if the thread is already in one
     */
    public <T extends @Nullable Object> T inTransaction(DataSource database, JdbcWork<T> work) throws SQLException {
        return transactions.run(node, database, work);
    }

    @Override
    public <K, V> FreshetCache<K, V> cache(String name, KeyCodec<K> keys, Codec<V> values) {
        return node.cache(name, keys, values);
    }

    @Override
    public Codecs codecs() {
        return node.codecs();
    }

    @Override
    public Write invalidateTags(Collection<String> tags) {
        return node.invalidateTags(tags);
    }

    @Override
    public void awaitEverywhere() {
        node.awaitEverywhere();
    }

    @Override
    public CompletableFuture<Void> whenEverywhere() {
        return node.whenEverywhere();
    }

    @Override
    public List<HotKey> hotKeys(String cache, int limit) {
        return node.hotKeys(cache, limit);
    }

    @Override
    public List<Finding> findings() {
        return node.findings();
    }

    @Override
    public int warmUp(Duration limit) {
        return node.warmUp(limit);
    }

    @Override
    public Watch onStaleAnswer(Consumer<String> listener) {
        return node.onStaleAnswer(listener);
    }

    @Override
    public Freshness freshness() {
        return node.freshness();
    }

    @Override
    public void close() {
        try (connections;
                tables;
                publisher;
                node) {
            // Closes each, the node first, even if another fails to.
        }
    }
}
