package io.freshet.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testing.Ports;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.actuate.endpoint.CompositeHealthDescriptor;
import org.springframework.boot.health.actuate.endpoint.HealthEndpoint;
import org.springframework.boot.health.contributor.Status;

/** On this module's classpath, which is that of an application that uses Redis only through Freshet. */
class HealthTest {

    @Test
    void withoutRedisAndKafkaTheApplicationIsUpAliveAndReady() {
        Map<String, Object> settings = Shop.newSettings();
        settings.put("spring.data.redis.port", Ports.free());
        settings.put("spring.kafka.bootstrap-servers", "127.0.0.1:" + Ports.free());
        settings.put("management.endpoint.health.probes.enabled", true);
        settings.put("management.endpoint.health.group.readiness.include", "*");
        settings.put("management.health.diskspace.enabled", false);

        try (Shop shop = new Shop(settings)) {
            HealthEndpoint health = shop.context.getBean(HealthEndpoint.class);

            assertThat(((CompositeHealthDescriptor) health.health()).getComponents())
                    .containsKey("freshet")
                    .doesNotContainKey("redis");
            assertThat(health.health().getStatus()).isEqualTo(Status.UP);
            assertThat(health.healthForPath("liveness").getStatus()).isEqualTo(Status.UP);
            assertThat(health.healthForPath("readiness").getStatus()).isEqualTo(Status.UP);
            assertThat(shop.context.getBeanDefinitionNames()).noneMatch(name -> name.matches("(?i).*redisTemplate"));
        }
    }
}
