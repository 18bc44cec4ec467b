package io.freshet.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ServersTest {
    @Test
    void closingEndsFrozenServersAndTheirLinks() {
        Servers servers = Servers.start();
        Redis redis = servers.redis();
        Link link = redis.link();
        redis.freeze();
        servers.close();

        ServerContract.assertRefused(redis.port());
        ServerContract.assertRefused(link.port());
        assertThatThrownBy(redis::start).hasMessage("Redis is closed");
        assertThatThrownBy(servers::postgres).hasMessage("These servers are closed");
    }

    @Test
    void aFailedStartShowsTheLog() {
        int port = Ports.free();
        KafkaConfig samePortTwice = new KafkaConfig(port, port, List.of(), List.of());
        assertThatThrownBy(() -> {
                    Kafka kafka = new Kafka(samePortTwice, Backend.chosen());
                    try {
                        kafka.start();
                    } finally {
                        kafka.dispose();
                    }
                })
                .hasMessageContainingAll("Kafka", "two listeners on the same port");
    }

    @Test
    void givesSpringTheSharedServersEvenAfterAClose() {
        Servers servers = Servers.shared();
        servers.close();
        assertThat(servers.springProperties("shop"))
                .isEqualTo(Map.of(
                        "spring.datasource.url",
                        "jdbc:postgresql://127.0.0.1:" + servers.postgres().port() + "/shop",
                        "spring.datasource.username",
                        servers.postgres().username(),
                        "spring.datasource.password",
                        servers.postgres().password(),
                        "spring.data.redis.host",
                        "127.0.0.1",
                        "spring.data.redis.port",
                        "" + servers.redis().port(),
                        "spring.kafka.bootstrap-servers",
                        "127.0.0.1:" + servers.kafka().port()));
    }
}
