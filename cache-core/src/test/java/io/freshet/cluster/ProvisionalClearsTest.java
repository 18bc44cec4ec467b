package io.freshet.cluster;

import static io.freshet.Source.L1;
import static io.freshet.cluster.Cluster.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.log.OutboxRow;
import io.freshet.publisher.Publisher;
import io.freshet.publisher.PublisherSettings;
import io.freshet.runtime.Timing;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A write whose transaction commits before it knows its keys. */
@ParameterizedClass
@EnumSource
class ProvisionalClearsTest {
    private final Cluster cluster;

    ProvisionalClearsTest(Dialect dialect) {
        cluster = new Cluster(dialect);
    }

    @AfterEach
    void close() throws Exception {
        cluster.close();
    }

    private void commitProvisionally(TestNode node, long id) throws SQLException {
        Connection transaction = cluster.begin("UPDATE item SET name = 'new' WHERE id = " + id);
        node.connections.database().outbox().append(transaction, List.of(new OutboxRow(77, "items", null, true)));
        transaction.commit();
    }

    private Publisher patientPublisher() {
        return cluster.own(cluster.connect()
                .startPublisher(
                        new PublisherSettings(new Timing(Duration.ofSeconds(40)), false), new SimpleMeterRegistry()));
    }

    @Test
    void whileItWaitsNoRoundProvesFreshnessAndItsKeysThenWithdrawIt() throws SQLException {
        patientPublisher();
        TestNode node = cluster.node();
        node.read(1);
        node.read(2);

        commitProvisionally(node, 1);
        until(() -> node.read(1).value().equals("new"));
        node.awaitDegraded();

        node.connections.database().outbox().append(List.of(new OutboxRow(77, "items", List.of("1"))));
        node.awaitFresh();
        assertThat(node.read(2).source()).isEqualTo(L1);
    }

    @Test
    void ifItsKeysNeverComeTheCacheIsCleared() throws SQLException {
        cluster.publisher();
        TestNode node = cluster.node();
        node.read(1);
        node.read(2);

        commitProvisionally(node, 1);

        until(() -> node.items.get(2L) == null && !node.node.freshness().degraded());
        assertThat(node.read(1).value()).isEqualTo("new");
    }

    @Test
    void aSuccessorClearsWhatItsPredecessorWasWaitingFor() throws SQLException {
        Publisher first = patientPublisher();
        TestNode node = cluster.node();
        node.read(1);
        commitProvisionally(node, 1);
        until(cluster::outboxIsEmpty);
        node.awaitDegraded();

        first.close();
        cluster.publisher();
        node.awaitFresh();

        assertThat(node.read(1).value()).isEqualTo("new");
    }
}
