package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Version;
import io.freshet.log.Log;
import io.freshet.testing.Await;
import io.freshet.testing.services.NodeService;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/**
 * The frame around every fault. Before it, each node holds {@link #row} in L1, Redis holds it too, and readers are at
 * work on all nodes. A test writes that row only during its fault, so that no later invalidation can make up for a lost
 * one; a second row is written all the time, through the first node. Afterwards the faults end, the cluster must return
 * to L1 hits by itself, and the history is judged.
 */
abstract class Scenario {
    private static final int VIOLATIONS_SHOWN = 10;

    final Cluster cluster = Cluster.shared();
    final Database database = cluster.database;
    final NodeService first = cluster.nodes.get(0);
    final NodeService second = cluster.nodes.get(1);
    final NodeService third = cluster.nodes.get(2);
    final History history = new History(Cluster.BOUND);
    final Traffic traffic = new Traffic(history);
    final Row row = database.insert(Row.PLAIN);

    @BeforeEach
    void startTraffic() {
        cluster.nodes.forEach(this::awaitSharing);
        cacheEverywhere(row);
        Row busy = database.insert(Row.PLAIN);
        traffic.watch(busy);
        cluster.nodes.forEach(traffic::startReading);
        traffic.startWriting(first, busy);
    }

    @AfterEach
    void recoverAndJudge(TestInfo test) {
        try (traffic) {
            cluster.mend();
            cluster.nodes.forEach(traffic::startReading);
            assertNoViolations();
            cluster.nodes.forEach(node -> awaitL1Hit(node, row));
            // Only a node that follows the log again gets from here back to L1 hits.
            cluster.awaitApplied(traffic.write(second, row));
            cluster.nodes.forEach(node -> awaitL1Hit(node, row));
        }
        System.out.println(test.getDisplayName() + ": " + history.summary());
        assertNoViolations();
    }

    private void assertNoViolations() {
        List<String> violations = history.violations();
        assertThat(violations.stream().limit(VIOLATIONS_SHOWN))
                .as("the first of %d violations", violations.size())
                .isEmpty();
    }

    /** Puts a new row into Redis and every L1, and has the readers watch it. */
    final void cacheEverywhere(Row fresh) {
        cacheInRedis(fresh);
        cluster.nodes.forEach(node -> awaitL1Hit(node, fresh));
        traffic.watch(fresh);
    }

    /** Puts a new row into Redis, and into no L1 but the first node's. */
    final Row cacheInRedis(Row fresh) {
        assertThat(traffic.read(first, fresh).source()).isEqualTo("database");
        Await.until("Redis holds " + fresh, () -> cluster.redisContents.holds(fresh, Row.FIRST_REVISION));
        return fresh;
    }

    final void awaitL1Hit(NodeService node, Row wanted) {
        Await.until(node + " serves the last revision of " + wanted + " from L1", () -> {
            History.Read read = traffic.read(node, wanted);
            return read.source().equals("l1") && read.revision() == traffic.lastRevision(wanted);
        });
    }

    /** Waits until the node takes from Redis what another has loaded, which shows that both use it. */
    final void awaitSharing(NodeService node) {
        NodeService other = node.equals(first) ? second : first;
        Await.until(node + " reads from Redis what " + other + " has loaded", () -> {
            Row probe = database.insert(Row.PLAIN);
            traffic.read(other, probe);
            return traffic.read(node, probe).source().equals("l2");
        });
    }

    static void awaitWithoutRedis(NodeService node) {
        Await.until(
                node + " has lost Redis", () -> node.health().member("redis").equals("unavailable"));
    }

    /** Writes the row, reads on past the bound, and shows that the log did not bring the write to these nodes. */
    final void writeUnheardBy(NodeService writer, List<NodeService> deaf) {
        Version version = traffic.write(writer, row);
        traffic.awaitReadsPastTheBound(row);
        assertThat(deaf).noneMatch(node -> Cluster.hasApplied(node, version));
    }

    final void kill(NodeService node) {
        traffic.stopReading(node);
        node.process().kill();
    }

    /** Publishes until a node that starts now would replay nothing that has happened so far. */
    final void outrunTheReplay() {
        Version start = database.claimed();
        Row filler = database.insert(Row.PLAIN);
        // Each record holds one version, but a takeover skips some. Hence the margin.
        long end = start.number() + Log.REPLAY + 100;
        try (Loop writer = new Loop(Duration.ofMillis(5), () -> traffic.write(second, filler))) {
            for (long step = start.number(); step <= end; step += 100) {
                Version next = new Version(start.logId(), step);
                Await.until("the log has reached " + next, () -> Cluster.hasApplied(first, next));
            }
        }
    }
}
