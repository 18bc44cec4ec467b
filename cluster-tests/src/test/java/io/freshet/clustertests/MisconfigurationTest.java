package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testing.services.Deployment;
import io.freshet.testing.services.Service;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Both jars refuse to start, and say what to do. */
@Tag("long")
class MisconfigurationTest {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Cluster cluster = Cluster.shared();

    @Test
    void anUnknownProperty() {
        assertRefused(
                cluster.database.name(),
                Map.of("freshet.max-stalenes", "5s"),
                "freshet.max-stalenes in",
                "Correct or remove them",
                "freshet.max-staleness");
    }

    @Test
    void missingTables() {
        assertRefused(
                cluster.servers.postgres().createDatabase(),
                Map.of("freshet.namespace", Cluster.NAMESPACE),
                "lacks Freshet's tables",
                "freshet.initialize=true",
                "CREATE TABLE IF NOT EXISTS freshet_log.outbox");
    }

    @Test
    void aMissingTopic() {
        assertRefused(
                cluster.database.name(),
                Map.of("freshet.namespace", "missing"),
                "freshet.missing does not exist",
                "freshet.initialize=true",
                "--create --topic freshet.missing --partitions 1");
    }

    @Test
    void aTopicWithSeveralPartitions() throws ExecutionException, InterruptedException {
        try (Admin admin = Admin.create(cluster.kafkaConnection())) {
            admin.createTopics(List.of(new NewTopic("freshet.split", 3, (short) 1)))
                    .all()
                    .get();
        }
        assertRefused(
                cluster.database.name(),
                Map.of("freshet.namespace", "split", "freshet.initialize", "true"),
                "freshet.split has 3 partitions",
                "delete the topic and create it again");
    }

    private void assertRefused(String database, Map<String, String> properties, String... message) {
        Deployment deployment = new Deployment(cluster.servers, database, properties);
        try (Service node = deployment.launchNode("refused-node", Map.of());
                Service publisher = deployment.launchPublisher("refused-publisher", Map.of())) {
            for (Service service : List.of(node, publisher)) {
                assertThat(service.process().awaitExit(PATIENCE)).isNotZero();
                assertThat(service.process().output())
                        .as("the output of %s", service)
                        .contains("APPLICATION FAILED TO START")
                        .contains(message);
            }
        }
    }
}
