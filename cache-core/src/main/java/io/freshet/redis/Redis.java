package io.freshet.redis;

import static java.util.stream.Collectors.groupingBy;

import io.freshet.MisconfigurationException;
import io.freshet.log.Namespace;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Scheduler;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Routes each bucket to its primary, whether that is a single server, the one that Sentinel names, or a cluster's.
 *
 * <p>Lettuce's own routing is not used: it would make each read of a dead shard wait, and hides which server's clock an
 * entry belongs to. A route may be out of date. That costs misses only, since every server's marks vouch for its own
 * entries.
 *
 * <p>Any thread may look up a route, without blocking. Only the routing loop asks the topology and changes them.
 */
public final class Redis implements AutoCloseable {

    private final Connector connector;
    private final RedisURI access;
    private final boolean cluster;
    private final Topology topology;
    private final RedisKeys unusedKeys;
    private final Clock clock;
    private final Scheduler scheduler;
    private final Outage outage = new Outage(LoggerFactory.getLogger(Redis.class), "Finding Redis's primaries");
    private final Map<Address, Shard> shards = new HashMap<>();
    private final Scheduler.Loop routing;
    private volatile @Nullable Shard[] routes = new Shard[RedisKeys.BUCKETS];

    /**
     * Checks the credentials and rights on each primary that can be reached.
     *
     * @param servers some of a cluster's nodes, or else one server, which may be given by its Sentinels
     * @throws MisconfigurationException if one refuses them, or is not trusted
     */
    public Redis(
            List<RedisURI> servers,
            boolean cluster,
            SslOptions ssl,
            Namespace namespace,
            Clock clock,
            Scheduler scheduler) {
        this.connector = new Connector(ssl);
        this.access = servers.get(0);
        this.cluster = cluster;
        this.topology = topology(servers, cluster, connector);
        this.unusedKeys = RedisKeys.unused(namespace);
        this.clock = clock;
        this.scheduler = scheduler;
        try {
            route(topology.primaries(false), Shard::checkAtStart);
        } catch (MisconfigurationException e) {
            disconnect();
            throw e;
        } catch (RuntimeException e) {
            outage.failed(e);
        }
        routing = scheduler.repeat("redis", this::reroute);
    }

    static Topology topology(List<RedisURI> servers, boolean cluster, Connector connector) {
        if (cluster) {
            return new ClusterTopology(new Informants(connector, servers));
        }
        RedisURI only = servers.get(0);
        if (!only.getSentinels().isEmpty()) {
            return new SentinelTopology(new Informants(connector, only.getSentinels()), only.getSentinelMasterId());
        }
        Map<Integer, Address> fixed = Topology.allAt(Address.of(only));
        return doubted -> fixed;
    }

    /** Whether every bucket's primary is in use. */
    public boolean isAvailable() {
        return IntStream.range(0, RedisKeys.BUCKETS)
                .mapToObj(this::shard)
                .allMatch(shard -> shard != null && shard.commands() != null);
    }

    /** Returns null while the bucket has no known primary. */
    @Nullable
    Shard shard(int bucket) {
        return routes[bucket];
    }

    /** Buckets of one group may be named in one command. */
    int group(int bucket) {
        return cluster ? bucket : 0;
    }

    int groups() {
        return cluster ? RedisKeys.BUCKETS : 1;
    }

    private Duration reroute() {
        try {
            route(topology.primaries(!isAvailable()), shard -> {});
            outage.succeeded();
        } catch (RuntimeException e) {
            // The known primaries may well outlive those who know of them.
            outage.failed(e);
        }
        return isAvailable() ? Shard.CHECK_INTERVAL : Shard.RETRY_INTERVAL;
    }

    private void route(Map<Integer, Address> primaries, Consumer<Shard> beforeWatching) {
        @Nullable Shard[] next = new Shard[RedisKeys.BUCKETS];
        Map<Address, Shard> retired = new HashMap<>(shards);
        Map<Address, List<Integer>> owned = primaries.keySet().stream().collect(groupingBy(primaries::get));
        owned.forEach((address, buckets) -> {
            Shard shard = shards.computeIfAbsent(address, at -> new Shard(at, connector, access, clock));
            shard.checkWith(keysByGroup(buckets, cluster, unusedKeys));
            if (retired.remove(address) == null) {
                beforeWatching.accept(shard);
                shard.watch(scheduler);
            }
        });
        primaries.forEach((bucket, address) -> next[bucket] = shards.get(address));
        routes = next;
        shards.keySet().removeAll(retired.keySet());
        retired.values().forEach(Shard::close);
    }

    /** Outside a cluster they are of two slots, which a cluster's node that is taken for a single server refuses. */
    static List<byte[][]> keysByGroup(List<Integer> buckets, boolean cluster, RedisKeys unusedKeys) {
        return cluster
                ? buckets.stream()
                        .map(bucket -> new byte[][] {unusedKeys.mark(bucket)})
                        .toList()
                : List.<byte[][]>of(new byte[][] {unusedKeys.mark(0), unusedKeys.mark(1)});
    }

    /** Also closes every connection. */
    @Override
    public void close() {
        routing.close();
        disconnect();
    }

    private void disconnect() {
        shards.values().forEach(Shard::close);
        topology.close();
        connector.close();
    }
}
