package io.freshet.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KafkaTest extends ServerContract {
    private final Kafka kafka = Servers.shared().kafka();
    private final String topic = UUID.randomUUID().toString();

    @BeforeEach
    void createTopic() throws Exception {
        try (Admin admin = Admin.create(settings(kafka.bootstrapServers()))) {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
        }
    }

    @Override
    Server server() {
        return kafka;
    }

    @Override
    Client connect() {
        return new Session(kafka.bootstrapServers());
    }

    @Override
    Client connect(Link link) {
        return new Session(kafka.bootstrapServers(link));
    }

    @Test
    void advertisesTheLinkThatAClientCameThrough() throws Exception {
        try (Link first = kafka.link();
                Link second = kafka.link();
                Admin admin = Admin.create(settings(kafka.bootstrapServers(second)))) {
            assertThat(admin.describeCluster().nodes().get())
                    .extracting(Node::port)
                    .containsExactly(second.port())
                    .doesNotContain(first.port());
        }
    }

    @Test
    void aClosedLinkReturnsToThePool() {
        List<Link> links = new ArrayList<>(Stream.generate(kafka::link).limit(8).toList());
        try {
            assertThatThrownBy(kafka::link).hasMessageContaining("All 8 links");
            Link closed = links.get(3);
            closed.close();
            links.add(kafka.link());
            assertThat(links.get(8).port()).isEqualTo(closed.port());
            assertThatThrownBy(() -> kafka.bootstrapServers(closed)).hasMessageContaining("Not an open link");
        } finally {
            links.forEach(Link::close);
        }
    }

    @Test
    void createsNoTopicByItself() throws Exception {
        ConfigResource broker = new ConfigResource(ConfigResource.Type.BROKER, "1");
        try (Admin admin = Admin.create(settings(kafka.bootstrapServers()))) {
            var config = admin.describeConfigs(List.of(broker)).all().get().get(broker);
            assertThat(config.get("auto.create.topics.enable").value()).isEqualTo("false");
        }
    }

    private static Map<String, Object> settings(String bootstrapServers) {
        return Map.of("bootstrap.servers", bootstrapServers, "fetch.max.wait.ms", 10, "enable.idempotence", false);
    }

    private final class Session implements Client {
        private final Map<String, Object> settings;

        Session(String bootstrapServers) {
            settings = settings(bootstrapServers);
        }

        @Override
        public void write(String value) throws Exception {
            try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
                producer.send(new ProducerRecord<>(topic, value)).get();
            }
        }

        @Override
        public String read() {
            try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
                TopicPartition partition = new TopicPartition(topic, 0);
                consumer.assign(List.of(partition));
                consumer.seek(partition, 0);
                return consumer.poll(Duration.ofSeconds(30)).iterator().next().value();
            }
        }

        @Override
        public void close() {
            // Each call opens and closes its own client.
        }
    }
}
