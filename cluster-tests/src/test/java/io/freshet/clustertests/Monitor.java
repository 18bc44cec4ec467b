package io.freshet.clustertests;

import io.freshet.clustertests.report.Tally;
import io.freshet.clustertests.report.Timeline;
import io.freshet.testing.services.Answer;
import io.freshet.testing.services.Meters;
import io.freshet.testing.services.NodeService;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Asks each node what it has applied, for the checker, and which level answered its reads, for the timeline. */
final class Monitor implements AutoCloseable {
    private static final Duration HEALTH_PERIOD = Duration.ofMillis(250);
    private static final Duration METERS_PERIOD = Duration.ofMillis(500);
    private static final String READS = "freshet_reads_total";
    private static final String STARTED = "process_start_time_seconds";
    private static final String[] METERS = {"freshet_reads", STARTED};

    private final List<Loop> loops = new ArrayList<>();

    void start(Cluster cluster, Pace pace, Timeline timeline) {
        for (NodeService node : cluster.nodes) {
            loops.add(pace.loop(
                    HEALTH_PERIOD,
                    () -> unlessDown(() -> {
                        Answer health = node.ownHealth();
                        if (health.succeeded()) {
                            cluster.history.applied(node.toString(), health.member("applied"), System.nanoTime());
                            timeline.add(Tally.ofHealth(health.member("state").equals("degraded")));
                        }
                    })));
            Counts counts = new Counts(node.meters(METERS));
            loops.add(new Loop(
                    METERS_PERIOD, () -> unlessDown(() -> timeline.add(counts.advanceTo(node.meters(METERS))))));
        }
    }

    private static void unlessDown(Runnable question) {
        try {
            question.run();
        } catch (UncheckedIOException ignored) {
            // The clients' requests show whether it should have answered.
        }
    }

    @Override
    public void close() {
        Loop.closeAll(loops);
    }

    private static final class Counts {
        private double startedAt;
        private long read;
        private long loaded;

        Counts(Meters first) {
            advanceTo(first);
        }

        Tally advanceTo(Meters meters) {
            double started = meters.get(STARTED);
            long readBefore = started == startedAt ? read : 0;
            long loadedBefore = started == startedAt ? loaded : 0;
            startedAt = started;
            read = (long) meters.get(READS);
            loaded = (long) meters.sum(READS, "source=\"database\"");
            return Tally.ofSources(read - readBefore, loaded - loadedBefore);
        }
    }
}
