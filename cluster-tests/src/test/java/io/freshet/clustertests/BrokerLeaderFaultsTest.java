package io.freshet.clustertests;

import io.freshet.testing.Await;
import io.freshet.testing.Kafka;
import io.freshet.testing.KafkaCluster;
import io.freshet.testing.Server;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;

/** Of three brokers, the one that leads the topic fails. */
@Tag("long")
class BrokerLeaderFaultsTest extends FaultScenario {
    private static final class ThreeBrokers extends Topology {
        final KafkaCluster kafka = KafkaCluster.start();

        @Override
        Map<String, String> toKafka(String service) {
            return Map.of("spring.kafka.bootstrap-servers", bootstrapServers());
        }

        @Override
        String bootstrapServers() {
            return kafka.bootstrapServers();
        }

        @Override
        public void close() {
            kafka.close();
            super.close();
        }
    }

    private final List<Kafka> brokers = ((ThreeBrokers) cluster.topology).kafka.brokers();
    private final Topic topic = new Topic(cluster);

    BrokerLeaderFaultsTest() {
        super(Cluster.on(ThreeBrokers.class, ThreeBrokers::new));
    }

    @FaultTest("killed-leader-of-three")
    void theLeaderIsKilled() {
        strikeTheLeader(Server::kill);
    }

    @FaultTest("frozen-leader-of-three")
    void theLeaderHangsAndWakesUpDeposed() {
        strikeTheLeader(Server::freeze);
    }

    private void strikeTheLeader(Consumer<Server> how) {
        Await.until("all replicas are in sync", () -> topic.partition().isr().size() == brokers.size());
        Kafka leader = brokers.get(topic.partition().leader().id());
        faultBegins();
        long began = System.nanoTime();
        faults.strike(leader, how);

        // With the leader still down, only a successor can bring this to the nodes.
        cluster.awaitApplied(traffic.write(second, row));
        note("the log stood still for %.1f s".formatted((System.nanoTime() - began) / 1e9));
        traffic.awaitReadsPastTheBound(row);

        endFaults();
        Await.until("the old leader is in sync", () -> topic.partition().isr().size() == brokers.size());
    }
}
