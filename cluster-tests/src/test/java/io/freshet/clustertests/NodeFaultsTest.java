package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.Version;
import io.freshet.testing.Await;
import io.freshet.testing.services.Answer;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** One node suffers, and the rest of the cluster is well. */
class NodeFaultsTest extends Scenario {
    @Test
    void aNodeIsCutOffFromKafkaAndRedis() {
        cluster.kafkaLink(third).cut();
        cluster.redisLink(third).cut();
        writeWhileTheThirdIsAlone();
    }

    @Test
    void aNodesConnectionsGoSilent() {
        cluster.kafkaLink(third).silence();
        cluster.redisLink(third).silence();
        writeWhileTheThirdIsAlone();
    }

    private void writeWhileTheThirdIsAlone() {
        writeUnheardBy(second, List.of(third));
        awaitWithoutRedis(third);
    }

    @Test
    void aFrozenNodeWakesUpAfterAWrite() {
        // Otherwise it might catch up before its first read, and show nothing.
        cluster.kafkaLink(third).silence();
        traffic.stopReading(third);
        awaitL1Hit(third, row);
        third.process().freeze();
        Version version = traffic.write(second, row);
        traffic.awaitReadsPastTheBound(row);

        traffic.startReading(third);
        third.process().thaw();
        traffic.awaitReadsPastTheBound(row);
        assertThat(Cluster.hasApplied(third, version)).isFalse();
    }

    @Test
    void theWriterIsKilledAfterItsCommitAndBeforeAnythingIsPublished() {
        cluster.publishers.forEach(publisher -> publisher.process().freeze());
        traffic.write(third, row);
        kill(third);
        assertThat(database.unpublishedInvalidations(row)).isOne();

        cluster.publishers.forEach(publisher -> publisher.process().thaw());
        traffic.awaitReadsPastTheBound(row);
    }

    /** The writer never learns of its commit, so nothing that it might do afterwards can help. */
    @Test
    void theWriterIsKilledDuringItsCommit() throws SQLException {
        Row gated = database.insert(Row.GATED);
        cacheEverywhere(gated);
        long revision = traffic.nextRevision(gated);
        try (Gate gate = Gate.forCommit(database, gated)) {
            CompletableFuture<Answer> write =
                    Loop.inBackground(() -> third.patch(gated.cache(), gated.key(), Row.json(revision)));
            gate.awaitArrival();
            kill(third);
            assertThatThrownBy(write::join).hasCauseInstanceOf(UncheckedIOException.class);
            assertThat(database.revision(gated)).isEqualTo(Row.FIRST_REVISION);
        }
        Await.until("the write has committed", () -> database.revision(gated) == revision);
        history.wrote(gated, revision, System.nanoTime());

        traffic.awaitReadsPastTheBound(gated);
        List.of(first, second).forEach(node -> awaitL1Hit(node, gated));
    }
}
