package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.clustertests.report.Report;
import io.freshet.clustertests.report.Tally;
import io.freshet.clustertests.report.Timeline;
import io.freshet.testing.Await;
import io.freshet.testing.services.NodeService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A scenario under the {@link Workload}. It goes into the run's report, and ends by comparing every row on every node. */
abstract class FaultScenario extends Scenario {
    static final Timeline TIMELINE = new Timeline();
    static final Report REPORT = new Report(TIMELINE, Cluster.BOUND);

    private static final Duration CALM = Duration.ofSeconds(10);
    private static final Duration LONG_OUTAGE = Duration.ofSeconds(30);
    private static final int BUSY_WRITES_PER_SECOND = 100;
    private static final double HIT_RATE_POINTS = 5;

    final Workload workload = new Workload(cluster, traffic, TIMELINE, faults);

    private final Monitor monitor = new Monitor();
    private String name;
    private int began;
    private int ended;
    private Duration recovery;

    @RegisterExtension
    @SuppressWarnings("UnusedVariable")
    private final AfterEachCallback keepLogsOfAFailure = test -> test.getExecutionException()
            .ifPresent(failure -> cluster.services()
                    .forEach(service -> Report.save(
                            name + "." + service + ".log", service.process().output())));

    FaultScenario() {
        this(Cluster.shared());
    }

    FaultScenario(Cluster cluster) {
        super(cluster, TIMELINE);
    }

    @BeforeEach
    final void startWorkload(TestInfo test) {
        name = test.getTestMethod().orElseThrow().getAnnotation(FaultTest.class).value();
        cluster.nodes.forEach(workload::readUntilCached);
        monitor.start(cluster, traffic.pace, TIMELINE);
        workload.startReading();
        workload.writeAt(Workload.USUAL_WRITES_PER_SECOND);
        faultBegins();
    }

    /** What came before was preparation, and is left out of the fault's figures. */
    final void faultBegins() {
        began = TIMELINE.awaitNextSecond();
    }

    /** For a test that goes on after its faults. Of several calls, the report shows the slowest recovery. */
    final void endFaults() {
        ended = TIMELINE.now();
        Duration took = recover();
        recovery = recovery == null || took.compareTo(recovery) > 0 ? took : recovery;
    }

    @Override
    final void finish() {
        try (monitor;
                workload) {
            if (recovery == null) {
                endFaults();
            } else {
                // A test that failed may have left some.
                recover();
            }
            followTheLog();
            compareEveryRow();
            REPORT.add(new Report.Episode(name, began, ended, TIMELINE.now(), recovery));
        }
    }

    /** One round of mixed faults, and the recovery from it. */
    final void endure(Mixer mixer) {
        note(String.join(", ", mixer.strike()));
        endFaults();
        compareEveryRow();
        assertNoViolations();
        workload.writeAt(Workload.USUAL_WRITES_PER_SECOND);
    }

    /** Stops the workload's writes. */
    private void compareEveryRow() {
        workload.stopWriting();
        Map<Row, Long> stored = database.revisions(
                cluster.stock.values().stream().flatMap(List::stream).toList());
        cluster.history.stored(stored, System.nanoTime());
        cluster.awaitCaughtUp();
        for (NodeService node : cluster.nodes) {
            Await.until(
                    node + " answers",
                    () -> Traffic.attempt(
                            () -> cluster.history.settled(node.toString(), workload.readUntilCached(node), stored)));
        }
    }

    final void note(String observation) {
        REPORT.note(name, observation);
    }

    /** Writes {@link #row}, and reads on until its old revision would be a violation. */
    final void writeAndReadPastTheBound() {
        traffic.write(second, row);
        traffic.awaitReadsPastTheBound(row);
    }

    /** Redis holds the row's first revision again, and the node uses Redis, yet it returns the last. */
    final void assertOldEntryIsRefused(NodeService node, Row old) {
        awaitSharing(node);
        assertThat(cluster.redisContents.holds(old, Row.FIRST_REVISION))
                .as("whether Redis holds the old entry")
                .isTrue();
        assertThat(traffic.read(node, old).revision()).isEqualTo(traffic.lastRevision(old));
    }

    /** Lets the traffic run, and returns what it saw. */
    static Tally carryOnFor(Duration time) {
        int from = TIMELINE.now();
        long end = System.nanoTime() + time.toNanos();
        while (System.nanoTime() < end) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
        return TIMELINE.sum(from, TIMELINE.now());
    }

    /** The fault stops the log for half a minute under heavy writes, and must cost hardly any hits. */
    final void assertRiddenOut(Runnable fault) {
        workload.writeAt(BUSY_WRITES_PER_SECOND);
        double usual = carryOnFor(CALM).hitRate();

        faultBegins();
        int from = TIMELINE.now();
        fault.run();
        writeUnheardBy(second, cluster.nodes);
        Await.until(
                "the outage has had its time and its writes",
                // A busy machine takes longer over them, and the note says how long.
                LONG_OUTAGE.multipliedBy(20),
                () -> TIMELINE.now() - from >= LONG_OUTAGE.toSeconds()
                        && TIMELINE.sum(from, TIMELINE.now()).commits()
                                >= BUSY_WRITES_PER_SECOND * LONG_OUTAGE.toSeconds());
        int to = TIMELINE.now();
        Tally outage = TIMELINE.sum(from, to);

        note("hit rate %.1f%% before, and %.1f%% during %d s with %,d commits"
                .formatted(usual, outage.hitRate(), to - from, outage.commits()));
        assertThat(outage.hitRate()).as("the hit rate").isGreaterThanOrEqualTo(usual - HIT_RATE_POINTS);
    }
}
