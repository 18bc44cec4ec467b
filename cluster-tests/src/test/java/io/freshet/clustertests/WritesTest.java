package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Version;
import io.freshet.testing.services.NodeService;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Who sees a write, and when. */
class WritesTest extends Scenario {
    private static final int WRITES = 20;

    @Test
    void everyNodeSeesAWriteWithinTheBound() {
        traffic.write(second, row);
        traffic.awaitReadsPastTheBound(row);
    }

    @Test
    void theWritersNodeSeesItAtOnceEvenWithoutTheLog() {
        assertSeenAtOnce(second, second, version -> traffic.read(second, row));
        cluster.kafkaLink(second).cut();
        assertSeenAtOnce(second, second, version -> traffic.read(second, row));
        writeUnheardBy(second, List.of(second));
    }

    @Test
    void anyNodeSeesItAtOnceGivenItsVersion() {
        assertSeenAtOnce(second, first, version -> traffic.read(first, row, version));
        assertSeenAtOnce(second, third, version -> traffic.read(third, row, version));
    }

    @Test
    void aNodeCutOffFromKafkaSeesItAtOnceGivenItsVersion() {
        cluster.kafkaLink(third).cut();
        assertSeenAtOnce(second, third, version -> traffic.read(third, row, version));
        writeUnheardBy(second, List.of(third));
    }

    private void assertSeenAtOnce(NodeService writer, NodeService reader, Function<Version, Traffic.Seen> read) {
        for (int i = 0; i < WRITES; i++) {
            awaitL1Hit(reader, row);
            Version version = traffic.write(writer, row);
            assertThat(read.apply(version).revision()).isEqualTo(traffic.lastRevision(row));
        }
    }

    @Test
    void aSlowLoadDoesNotBringBackWhatAWriteReplaced() throws SQLException {
        Row gated = database.insert(Row.GATED);
        double refused = third.meter("freshet_copies_refused_total{cache=\"gated\"}");
        CompletableFuture<Traffic.Seen> slow;
        try (Gate gate = Gate.forLoad(database, gated)) {
            slow = Loop.inBackground(() -> traffic.read(third, gated));
            gate.awaitArrival();
            cluster.awaitApplied(traffic.write(second, gated));
            assertThat(slow).isNotDone();
        }
        assertThat(slow.join().revision()).as("what the stalled load had read").isEqualTo(Row.FIRST_REVISION);
        assertThat(third.meter("freshet_copies_refused_total{cache=\"gated\"}")).isEqualTo(refused + 1);

        assertThat(cluster.nodes).allMatch(node -> traffic.read(node, gated).revision() == traffic.lastRevision(gated));
        traffic.watch(gated);
        traffic.awaitReadsPastTheBound(gated);
        cluster.nodes.forEach(node -> awaitL1Hit(node, gated));
    }
}
