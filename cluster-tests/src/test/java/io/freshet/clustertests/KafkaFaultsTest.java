package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Version;
import io.freshet.testing.Await;
import io.freshet.testing.Kafka;
import io.freshet.testing.Link;
import io.freshet.testing.Server;
import io.freshet.testing.services.Answer;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Tag;

/** The only broker, or its topic, fails. */
@Tag("long")
class KafkaFaultsTest extends FaultScenario {
    private static final String GAPS = "freshet_gaps_total";

    private final Kafka broker = cluster.servers.kafka();
    private final Topic topic = new Topic(cluster);

    @FaultTest("killed-broker")
    void theBrokerIsKilled() {
        assertRiddenOut(() -> faults.strike(broker, Server::kill));
    }

    @FaultTest("frozen-broker")
    void theBrokerHangs() {
        broker.freeze();
        writeUnheardBy(second, cluster.nodes);
        // Until the publisher has given its round up.
        carryOnFor(Duration.ofSeconds(4));
    }

    @FaultTest("deleted-topic")
    void theTopicIsDeleted() {
        Uuid before = topic.describe().topicId();
        loseAWriteBeforeTheThirdHearsOfIt(topic::delete);
        assertThat(topic.describe().topicId()).isNotEqualTo(before);
    }

    @FaultTest("truncated-topic")
    void theTopicIsTruncated() {
        double gaps = third.meter(GAPS);
        loseAWriteBeforeTheThirdHearsOfIt(topic::truncate);
        assertThat(third.meter(GAPS)).isGreaterThan(gaps);
    }

    /** Offsets go back, as after an unclean election, and are used again for other records. */
    @FaultTest("restored-broker")
    void theBrokerLosesItsLatestRecords() {
        broker.backUp();
        loseAWriteBeforeTheThirdHearsOfIt(() -> {
            List<Fault> frozen = cluster.publishers.stream().map(faults::freeze).toList();
            long end = topic.endOffset();
            broker.restoreBackup();
            traffic.pace.easeOffDuring(broker::start);
            assertThat(topic.endOffset()).isLessThan(end);
            frozen.forEach(Fault::end);
        });
    }

    private void loseAWriteBeforeTheThirdHearsOfIt(Runnable loss) {
        Fault cutOff = faults.breakLink(third, Route.KAFKA, Link::cut);
        Version version = traffic.write(second, row);
        Await.until("Kafka has acknowledged the write", () -> database.published() >= version.number());

        loss.run();
        cutOff.end();

        cluster.awaitApplied(version);
        traffic.awaitReadsPastTheBound(row);
    }

    @FaultTest("start-without-redis-or-kafka")
    void aNodeStartsWhileRedisAndKafkaAreDown() {
        Fault killed = kill(third);
        faults.strike(cluster.servers.redis(), Server::kill);
        faults.strike(broker, Server::kill);

        killed.end();
        traffic.startReading(third);
        Answer health = third.health().orThrow();
        assertThat(health.member("state")).isIn("degraded", "riding");
        assertThat(health.member("redis")).isEqualTo("unavailable");

        writeUnheardBy(third, cluster.nodes);
        assertThat(database.revision(row)).isEqualTo(traffic.lastRevision(row));
    }
}
