package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Version;
import io.freshet.testing.Await;
import io.freshet.testing.Link;
import io.freshet.testing.Redis;
import io.freshet.testing.services.NodeService;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** The only Redis fails, or loses data. */
@Tag("long")
class RedisFaultsTest extends FaultScenario {
    private final Redis redis = cluster.servers.redis();

    @FaultTest("killed-redis")
    void redisIsKilled() {
        redis.kill();
        carryOnWithoutRedis();
    }

    @FaultTest("frozen-redis")
    void redisHangs() {
        redis.freeze();
        carryOnWithoutRedis();
    }

    private void carryOnWithoutRedis() {
        for (NodeService node : cluster.nodes) {
            assertThat(traffic.read(node, database.insert(Row.PLAIN)).source()).isEqualTo("database");
        }
        writeAndReadPastTheBound();
        cluster.nodes.forEach(Scenario::awaitWithoutRedis);
    }

    @FaultTest("flushed-redis")
    void redisIsFlushed() {
        faults.flushRedis();
        assertThat(cluster.redisContents.holds(row, Row.FIRST_REVISION)).isFalse();
        writeAndReadPastTheBound();
        cluster.nodes.forEach(this::awaitSharing);
    }

    @FaultTest("evicting-redis")
    void redisEvicts() {
        long before = cluster.redisContents.statistic("evicted_keys");
        faults.starveRedis();
        writeAndReadPastTheBound();
        carryOnFor(Cluster.BOUND);
        note("Redis evicted " + (cluster.redisContents.statistic("evicted_keys") - before) + " keys");
    }

    @FaultTest("restored-redis")
    void redisRestartsFromAnOlderSnapshot() {
        // A row for each reader, since the first read of one repairs its entry.
        Map<NodeService, Row> restored = new LinkedHashMap<>();
        cluster.nodes.forEach(node -> restored.put(node, cacheInRedis(database.insert(Row.PLAIN))));
        redis.snapshot();

        restored.values().forEach(old -> traffic.write(first, old));
        Version written = traffic.write(first, row);
        traffic.pace.easeOffDuring(this::outrunTheReplay);
        Await.until("Redis is swept", () -> cluster.redisContents.isSweptThrough(written));
        assertThat(restored.values()).noneMatch(old -> cluster.redisContents.holds(old, Row.FIRST_REVISION));

        faultBegins();
        Fault killed = kill(third);
        // The sweeper would delete the restored entries before anyone could read them.
        cluster.publishers.forEach(publisher -> faults.breakLink(publisher, Route.REDIS, Link::cut));
        redis.kill();
        redis.start();
        killed.end();
        third.awaitFresh();
        traffic.startReading(third);
        traffic.awaitReadsPastTheBound(row);

        // The first node once held its row, the second never did, and the third has not even heard of the write.
        restored.forEach(this::assertOldEntryIsRefused);
    }
}
