package io.freshet.connectiontests;

import static io.freshet.connectiontests.Shop.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testing.Ports;
import io.freshet.testing.RedisSentinel;
import io.freshet.testing.SecureRedis;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisSentinelTest extends FailoverContract {

    private final String deadSentinel = "127.0.0.1:" + Ports.free();
    private RedisSentinel redis;

    @Override
    List<SecureRedis> start() {
        redis = own(RedisSentinel.start(Shop.TRUSTED));
        redis.sentinel().setUser("asker", "sentinel-" + SECRET, "+sentinel|get-master-addr-by-name");
        return redis.servers();
    }

    @Override
    RedisSentinel redis() {
        return redis;
    }

    @Override
    String rights() {
        return RIGHTS;
    }

    @Override
    void addAddress(Map<String, Object> settings) {
        settings.put("spring.data.redis.sentinel.master", RedisSentinel.NAME);
        settings.put(
                "spring.data.redis.sentinel.nodes",
                deadSentinel + ',' + redis.sentinel().address());
        settings.put("spring.data.redis.sentinel.username", "asker");
        settings.put("spring.data.redis.sentinel.password", "sentinel-" + SECRET);
    }

    @Override
    void pointAtNothing(Map<String, Object> settings) {
        settings.put("spring.data.redis.sentinel.nodes", deadSentinel);
    }

    @ParameterizedTest
    @CsvSource({"password, " + SECRET + ", WRONGPASS", "master, other, knows no primary called other"})
    void aMistakeAboutTheSentinelsStopsStartUp(String name, String value, String problem) {
        Map<String, Object> settings = newSettings();
        settings.put("spring.data.redis.sentinel." + name, value);

        assertThat(Shop.refusal(settings)).contains(redis.sentinel().address(), problem, "spring.data.redis.sentinel");
    }
}
