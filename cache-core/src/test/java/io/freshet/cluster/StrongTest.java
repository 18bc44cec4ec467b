package io.freshet.cluster;

import static io.freshet.Source.L1;
import static io.freshet.cluster.Cluster.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Read;
import io.freshet.node.CacheSettings;
import io.freshet.node.CacheSettings.Consistency;
import io.freshet.testing.Link;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Strong writes with three nodes on real servers. */
@Tag("long")
class StrongTest {

    private final Cluster cluster = new Cluster();
    private int names;

    StrongTest() {
        cluster.cache = CacheSettings.builder().consistency(Consistency.STRONG).build();
    }

    @AfterEach
    void close() throws Exception {
        cluster.close();
    }

    @Test
    void everyNodeAcknowledgesAWriteBeforeItReturnsAndKeepsItsOtherHits() {
        cluster.publisher();
        List<TestNode> nodes = List.of(cluster.node(), cluster.node(), cluster.node());
        nodes.forEach(node -> node.read(2));

        for (int i = 0; i < 60; i++) {
            writeAndReadEverywhere(nodes.get(i % 3), nodes);
        }

        for (TestNode node : nodes) {
            assertThat(waits(node, "acknowledged")).isEqualTo(20);
            until(() -> !node.node.freshness().degraded());
            assertThat(node.read(2)).isEqualTo(new Read<>("old", L1));
        }
    }

    @Test
    void aNodeCutOffFromKafkaIsWaitedOut() {
        cluster.publisher();
        Link link = cluster.own(cluster.servers.kafka().link());
        TestNode writer = cluster.node();
        TestNode cut = cluster.node(cluster.connect(
                cluster.servers.kafka().bootstrapServers(link),
                cluster.servers.redis().uri(),
                true));
        List<TestNode> nodes = List.of(cut, cluster.node(), writer);
        link.cut();

        writeAndReadEverywhere(writer, nodes);
        // By now it is degraded, and holds a recent load of its own.
        writeAndReadEverywhere(writer, nodes);

        assertThat(waits(writer, "bound")).isEqualTo(2);
    }

    @Test
    void aSilentNodeIsRemovedAndThenCachesNothingUntilItHasJoinedAgain() {
        cluster.publisher();
        Link link = cluster.own(cluster.servers.postgres().link());
        Link kafka = cluster.own(cluster.servers.kafka().link());
        TestNode writer = cluster.node();
        TestNode silent = cluster.node(cluster.connect(
                cluster.pool(cluster.servers.postgres().jdbcUrl(cluster.database, link)),
                cluster.servers.kafka().bootstrapServers(kafka),
                cluster.servers.redis().uri(),
                true));
        List<TestNode> nodes = List.of(silent, cluster.node(), writer);
        link.cut();
        kafka.cut();

        until(() -> members() == 2);
        writeAndReadEverywhere(writer, nodes);
        assertThat(waits(writer, "acknowledged")).isEqualTo(1);

        link.restore();
        until(() -> members() == 3);
        writeAndReadEverywhere(writer, nodes);
        assertThat(waits(writer, "bound")).isEqualTo(1);
    }

    @Test
    void aStartingNodeNeverServesWhatAReturnedWriteReplaced() {
        cluster.publisher();
        TestNode writer = cluster.node();
        TestNode other = cluster.node();
        CompletableFuture<TestNode> starting =
                CompletableFuture.supplyAsync(() -> cluster.start(cluster.connect(), "test"));

        until(() -> {
            writeAndReadEverywhere(writer, List.of(other));
            return starting.isDone();
        });

        for (int i = 0; i < 10; i++) {
            writeAndReadEverywhere(writer, List.of(starting.join(), other));
        }
    }

    @Test
    void aNodeWaitsForWhatPlainSqlCommitted() {
        cluster.publisher();
        TestNode waiting = cluster.node();
        TestNode reading = cluster.node();

        for (int i = 0; i < 20; i++) {
            reading.read(1);
            cluster.query("""
                    WITH renamed AS (UPDATE item SET name = 'sql%d' WHERE id = 1)
                    INSERT INTO freshet_log.outbox (namespace, cache, keys) VALUES ('%s', 'items', '1')
                    RETURNING id""".formatted(i, cluster.namespace.name()));
            waiting.node.awaitEverywhere();
            assertThat(reading.read(1).value()).isEqualTo("sql" + i);
        }
    }

    @Test
    void aClosedNodeIsNoMember() {
        cluster.publisher();
        TestNode node = cluster.node();
        assertThat(members()).isEqualTo(1);

        node.close();

        assertThat(members()).isZero();
    }

    private void writeAndReadEverywhere(TestNode writer, List<TestNode> readers) {
        readers.forEach(reader -> reader.read(1));
        String name = "name" + names++;

        cluster.rename(1, name);
        writer.items.invalidate(1L);

        readers.forEach(reader -> assertThat(reader.read(1).value()).isEqualTo(name));
    }

    private int members() {
        return Integer.parseInt(cluster.query("SELECT count(*) FROM freshet_log.member"));
    }

    private static long waits(TestNode node, String outcome) {
        return node.meters
                .get("freshet.writes.wait")
                .tag("outcome", outcome)
                .timer()
                .count();
    }
}
