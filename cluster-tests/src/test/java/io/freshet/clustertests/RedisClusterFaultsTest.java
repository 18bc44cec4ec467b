package io.freshet.clustertests;

import static java.util.stream.Collectors.joining;

import io.freshet.testing.Await;
import io.freshet.testing.RedisCluster;
import io.freshet.testing.SecureRedis;
import io.freshet.testing.Server;
import java.util.Map;
import org.junit.jupiter.api.Tag;

@Tag("long")
class RedisClusterFaultsTest extends RedisFailoverScenario {
    private static final class Shards extends ReplicatedRedis {
        Shards() {
            super(RedisCluster::start);
        }

        @Override
        Map<String, String> addresses() {
            return Map.of(
                    "spring.data.redis.cluster.nodes",
                    redis.servers().stream().map(SecureRedis::address).collect(joining(",")));
        }

        @Override
        void awaitReadyToPromote(SecureRedis replica) {
            String id = replica.run("CLUSTER", "MYID");
            Await.until(
                    "all servers know the replica",
                    () -> redis.servers().stream()
                            .allMatch(server -> server.run("CLUSTER", "NODES")
                                    .lines()
                                    .anyMatch(line -> line.startsWith(id) && line.contains("slave "))));
        }
    }

    RedisClusterFaultsTest() {
        super(Cluster.on(Shards.class, Shards::new));
    }

    @FaultTest("cluster-killed-primary")
    void aPrimaryIsKilled() {
        failOver(Server::kill);
    }

    @FaultTest("cluster-frozen-primary")
    void aPrimaryHangsAndWakesUpDeposed() {
        failOver(Server::freeze);
    }
}
