package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testing.Await;
import io.freshet.testing.services.NodeService;
import io.freshet.testing.services.Service;
import java.io.UncheckedIOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No read that starts after a strong write has returned sees the old value. */
@Tag("long")
class StrongWritesTest extends Scenario {
    private static final int WRITES_AFTER_START = 5;

    @Test
    void oneNodeIsFrozenAndLaterJustStarting() {
        writeAndRead(cluster.nodes);

        // Otherwise it might catch up before its first read, and show nothing.
        cluster.kafkaLink(third).silence();
        traffic.stopReading(third);
        awaitL1Hit(third, row);
        third.process().freeze();
        writeAndRead(List.of(first, second));
        third.process().thaw();
        assertCurrent(third);
        // It is degraded now, and holds a load of its own.
        writeAndRead(cluster.nodes);

        third.process().kill();
        cluster.kafkaLink(third).restore();
        third.process().start();
        Await.until(third + " answers", Service.START_LIMIT, () -> {
            writeAndRead(List.of(first));
            return answersWithTheLastWrite(third);
        });
        for (int i = 0; i < WRITES_AFTER_START; i++) {
            writeAndRead(cluster.nodes);
        }
    }

    private void writeAndRead(List<NodeService> readers) {
        traffic.writeStrongly(second, row);
        readers.forEach(this::assertCurrent);
    }

    private void assertCurrent(NodeService node) {
        assertThat(traffic.read(node, row).revision()).as("on %s", node).isEqualTo(traffic.lastRevision(row));
    }

    /** False while the node does not listen yet. */
    private boolean answersWithTheLastWrite(NodeService node) {
        try {
            assertThat(Row.revisionIn(node.read(row.cache(), row.key()))).isEqualTo(traffic.lastRevision(row));
            return true;
        } catch (UncheckedIOException notListening) {
            return false;
        }
    }
}
