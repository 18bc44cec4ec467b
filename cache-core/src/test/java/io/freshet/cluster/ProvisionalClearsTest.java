package io.freshet.cluster;

import static io.freshet.Source.L1;
import static io.freshet.cluster.Cluster.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.publisher.Publisher;
import io.freshet.runtime.Timing;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A write whose transaction commits before it knows its keys. */
class ProvisionalClearsTest {
    private final Cluster cluster = new Cluster();

    @AfterEach
    void close() throws Exception {
        cluster.close();
    }

    private void commitProvisionally(long id) {
        cluster.sql("""
                BEGIN;
                UPDATE item SET name = 'new' WHERE id = %d;
                INSERT INTO freshet_log.outbox (namespace, write_id, cache, provisional) VALUES ('%s', 77, 'items', true);
                COMMIT""".formatted(id, cluster.namespace.name()));
    }

    private Publisher patientPublisher() {
        return cluster.own(
                cluster.connect().startPublisher(new Timing(Duration.ofSeconds(40)), new SimpleMeterRegistry()));
    }

    @Test
    void whileItWaitsNoRoundProvesFreshnessAndItsKeysThenWithdrawIt() {
        patientPublisher();
        TestNode node = cluster.node();
        node.read(1);
        node.read(2);

        commitProvisionally(1);
        until(() -> node.read(1).value().equals("new"));
        node.awaitDegraded();

        cluster.sql("INSERT INTO freshet_log.outbox (namespace, write_id, cache, keys) VALUES ('%s', 77, 'items', '1')"
                .formatted(cluster.namespace.name()));
        node.awaitFresh();
        assertThat(node.read(2).source()).isEqualTo(L1);
    }

    @Test
    void ifItsKeysNeverComeTheCacheIsCleared() {
        cluster.publisher();
        TestNode node = cluster.node();
        node.read(1);
        node.read(2);

        commitProvisionally(1);

        until(() -> node.items.get(2L) == null && !node.node.freshness().degraded());
        assertThat(node.read(1).value()).isEqualTo("new");
    }

    @Test
    void aSuccessorClearsWhatItsPredecessorWasWaitingFor() {
        Publisher first = patientPublisher();
        TestNode node = cluster.node();
        node.read(1);
        commitProvisionally(1);
        until(() -> "0".equals(cluster.query("SELECT count(*) FROM freshet_log.outbox")));
        node.awaitDegraded();

        first.close();
        cluster.publisher();
        node.awaitFresh();

        assertThat(node.read(1).value()).isEqualTo("new");
    }
}
