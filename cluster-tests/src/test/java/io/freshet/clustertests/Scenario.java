package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Version;
import io.freshet.clustertests.report.Timeline;
import io.freshet.log.Log;
import io.freshet.testing.Await;
import io.freshet.testing.services.NodeService;
import io.freshet.testing.services.Service;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * The frame around every test of a running cluster. Before it, each node holds {@link #row} in L1, Redis holds it too,
 * and readers are at work on all nodes. A test writes that row only during its fault, so that no later invalidation can
 * make up for a lost one; a second row is written all the time, through the first node. Afterwards the faults end, the
 * cluster must return to L1 hits by itself, and the history is judged.
 */
abstract class Scenario {
    private static final int LOOKS_FOR_A_FILL = 30;

    final Cluster cluster;
    final Database database;
    final NodeService first;
    final NodeService second;
    final NodeService third;
    final Traffic traffic;
    final Faults faults;
    final Row row;

    Scenario() {
        this(Cluster.shared(), new Timeline());
    }

    Scenario(Cluster cluster, Timeline timeline) {
        this.cluster = cluster;
        database = cluster.database;
        first = cluster.nodes.get(0);
        second = cluster.nodes.get(1);
        third = cluster.nodes.get(2);
        traffic = new Traffic(cluster, timeline);
        faults = new Faults(cluster, traffic);
        row = database.insert(Row.PLAIN);
    }

    @BeforeEach
    void startTraffic() {
        cluster.nodes.forEach(this::awaitSharing);
        cacheEverywhere(row);
        Row busy = database.insert(Row.PLAIN);
        traffic.watch(busy);
        cluster.nodes.forEach(traffic::startReading);
        traffic.startWriting(first, busy);
    }

    /** Violations come first, since they explain a cluster that does not recover. */
    @AfterEach
    final void recoverAndJudge() {
        boolean recovered = false;
        try (traffic) {
            finish();
            recovered = true;
        } finally {
            if (!recovered) {
                Cluster.discard();
            }
            assertNoViolations();
        }
    }

    void finish() {
        recover();
        followTheLog();
    }

    final void assertNoViolations() {
        assertThat(cluster.violations.take()).as("broken promises").isEmpty();
    }

    /** Ends the faults, and returns how long the cluster took to be as it was, once all its processes were back. */
    final Duration recover() {
        faults.endAll();
        cluster.revive();
        long began = System.nanoTime();
        cluster.awaitHealth();
        cluster.nodes.forEach(traffic::startReading);
        cluster.nodes.forEach(node -> awaitL1Hit(node, row));
        faults.poolsReconnected();
        long ended = System.nanoTime();
        cluster.availability.recovered(began, ended);
        return Duration.ofNanos(ended - began);
    }

    /** Only a node that follows the log again gets from here back to L1 hits. */
    final void followTheLog() {
        Await.until("a write succeeds", () -> Traffic.attempt(() -> cluster.awaitApplied(traffic.write(second, row))));
        cluster.nodes.forEach(node -> awaitL1Hit(node, row));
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
        AtomicInteger looks = new AtomicInteger();
        Await.until("Redis holds " + fresh, () -> {
            // On a busy machine Redis may have been too slow for the node just then, and been left out.
            if (looks.incrementAndGet() % LOOKS_FOR_A_FILL == 0) {
                cluster.awaitApplied(Version.parse(
                        first.invalidate(fresh.cache(), fresh.key()).version()));
                traffic.read(first, fresh);
            }
            return cluster.redisContents.holds(fresh, Row.FIRST_REVISION);
        });
        return fresh;
    }

    final void awaitL1Hit(NodeService node, Row wanted) {
        Traffic.Seen hit = new Traffic.Seen(database.revision(wanted), "l1");
        Await.until(node + " serves the last revision of " + wanted + " from L1", () -> {
            AtomicReference<Traffic.Seen> seen = new AtomicReference<>();
            Traffic.attempt(() -> seen.set(traffic.read(node, wanted)));
            return hit.equals(seen.get());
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
                node + " has lost Redis", () -> node.ownHealth().member("redis").equals("unavailable"));
    }

    /** Writes the row, reads on past the bound, and shows that the log did not bring the write to these nodes. */
    final void writeUnheardBy(NodeService writer, List<NodeService> deaf) {
        Version version = traffic.write(writer, row);
        traffic.awaitReadsPastTheBound(row);
        // If the publisher stalls, a node takes its last rounds from the database. It is then riding or degraded.
        Await.until(
                "no node follows the log",
                () -> deaf.stream()
                        .noneMatch(node -> Cluster.hasApplied(node, version)
                                && node.ownHealth().member("state").equals("fresh")));
    }

    final Fault kill(NodeService node) {
        traffic.stopReading(node);
        return faults.kill(node);
    }

    /** Returns the time from before the fault until the counter shows a round acknowledged that was claimed after it. */
    final Duration awaitTakeover(Service standby, Runnable fault) {
        double takeovers = standby.meter("freshet_publisher_takeovers_total");
        long began = System.nanoTime();
        fault.run();
        long lastClaim = database.claimed().number();
        traffic.write(second, row);
        Await.until(standby + " has published a round", () -> database.published() > lastClaim);
        Duration takeover = Duration.ofNanos(System.nanoTime() - began);

        assertThat(standby.meter("freshet_publisher_takeovers_total")).isGreaterThan(takeovers);
        traffic.awaitReadsPastTheBound(row);
        return takeover;
    }

    /** Publishes until a node that starts now would replay nothing that has happened so far. */
    final void outrunTheReplay() {
        Version start = database.claimed();
        Row filler = database.insert(Row.PLAIN);
        // Each record holds one version, but a takeover skips some. Hence the margin.
        long end = start.number() + Log.REPLAY + 100;
        try (Loop writer = new Loop(Duration.ofMillis(6), () -> traffic.write(second, filler))) {
            for (long step = start.number(); step <= end; step += 100) {
                Version next = new Version(start.logId(), step);
                Await.until("the log has reached " + next, () -> Cluster.hasApplied(first, next));
            }
        }
    }
}
