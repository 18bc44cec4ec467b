package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.freshet.Version;
import io.freshet.testing.Await;
import io.freshet.testing.Link;
import io.freshet.testing.services.Answer;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One node suffers, and the rest of the cluster is well. */
class NodeFaultsTest extends FaultScenario {
    @FaultTest("cut-off-node")
    void aNodeIsCutOffFromKafkaAndRedis() {
        writeWhileTheThirdIsAlone(Link::cut);
    }

    @FaultTest("silent-node")
    void aNodesConnectionsGoSilent() {
        writeWhileTheThirdIsAlone(Link::silence);
    }

    private void writeWhileTheThirdIsAlone(Consumer<Link> how) {
        faults.breakLink(third, Route.KAFKA, how);
        faults.breakLink(third, Route.REDIS, how);
        writeUnheardBy(second, List.of(third));
        awaitWithoutRedis(third);
    }

    @FaultTest("frozen-node")
    void aFrozenNodeWakesUpAfterAWrite() {
        // Otherwise it might catch up before its first read, and show nothing.
        cluster.kafkaLink(third).silence();
        traffic.stopReading(third);
        awaitL1Hit(third, row);
        Fault frozen = faults.freeze(third);
        Version version = traffic.write(second, row);
        traffic.awaitReadsPastTheBound(row);

        traffic.startReading(third);
        frozen.end();
        traffic.awaitReadsPastTheBound(row);
        assertThat(Cluster.hasApplied(third, version)).isFalse();
    }

    @FaultTest("killed-node")
    void theWriterIsKilledAfterItsCommitAndBeforeAnythingIsPublished() {
        List<Fault> frozen = cluster.publishers.stream().map(faults::freeze).toList();
        traffic.write(third, row);
        kill(third);
        assertThat(database.unpublishedInvalidations(row)).isOne();

        frozen.forEach(Fault::end);
        traffic.awaitReadsPastTheBound(row);
    }

    /** The writer never learns of its commit, so nothing that it might do afterwards can help. */
    @FaultTest("killed-node-in-commit")
    void theWriterIsKilledDuringItsCommit() throws SQLException {
        assumeTrue(Database.isPostgres());
        Row gated = database.insert(Row.GATED);
        cacheEverywhere(gated);
        long revision = cluster.history.beginWrite(gated);
        try (Gate gate = Gate.forCommit(database, gated)) {
            CompletableFuture<Answer> write =
                    Loop.inBackground(() -> third.patch(gated.cache(), gated.key(), Row.json(revision)));
            gate.awaitArrival();
            kill(third);
            assertThatThrownBy(write::join).hasCauseInstanceOf(UncheckedIOException.class);
            assertThat(database.revision(gated)).isEqualTo(Row.FIRST_REVISION);
        }
        Await.until("the write has committed", () -> database.revision(gated) == revision);
        cluster.history.stored(Map.of(gated, revision), System.nanoTime());

        traffic.awaitReadsPastTheBound(gated);
        List.of(first, second).forEach(node -> awaitL1Hit(node, gated));
    }
}
