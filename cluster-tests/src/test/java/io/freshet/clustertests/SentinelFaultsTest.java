package io.freshet.clustertests;

import io.freshet.testing.Await;
import io.freshet.testing.RedisSentinel;
import io.freshet.testing.SecureRedis;
import io.freshet.testing.Server;
import java.util.Map;
import org.junit.jupiter.api.Tag;

@Tag("long")
class SentinelFaultsTest extends RedisFailoverScenario {
    private static final class Sentinel extends ReplicatedRedis {
        private static final String USER = "asker";

        private final SecureRedis sentinel = ((RedisSentinel) redis).sentinel();

        Sentinel() {
            super(RedisSentinel::start);
            sentinel.setUser(USER, USER, "+sentinel|get-master-addr-by-name");
        }

        @Override
        Map<String, String> addresses() {
            String prefix = "spring.data.redis.sentinel.";
            return Map.of(
                    prefix + "master",
                    RedisSentinel.NAME,
                    prefix + "nodes",
                    sentinel.address(),
                    prefix + "username",
                    USER,
                    prefix + "password",
                    USER);
        }

        @Override
        void awaitReadyToPromote(SecureRedis replica) {
            Await.until("the Sentinel knows the replica", () -> {
                String replicas = sentinel.run("SENTINEL", "REPLICAS", RedisSentinel.NAME);
                return replicas.contains(replica.address()) && replicas.contains("master-link-status\nok");
            });
        }
    }

    SentinelFaultsTest() {
        super(Cluster.on(Sentinel.class, Sentinel::new));
    }

    @FaultTest("sentinel-killed-primary")
    void thePrimaryIsKilled() {
        failOver(Server::kill);
    }

    @FaultTest("sentinel-frozen-primary")
    void thePrimaryHangsAndWakesUpDeposed() {
        failOver(Server::freeze);
    }
}
