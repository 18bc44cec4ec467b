package io.freshet.clustertests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.checker.Trend;
import io.freshet.clustertests.report.Report;
import io.freshet.testing.services.Service;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.Tag;

/** Rounds of faults that no service dies of, for a long time. After each, nothing may have grown. */
@Tag("long")
class Soak extends FaultScenario {
    /** The system property that holds its length. */
    static final String MINUTES = "freshet.faults.soak";

    static final int MIN_MINUTES = 5;

    private static final Duration CALM = Duration.ofSeconds(15);
    private static final double MIB = 1 << 20;

    /** The slack is the growth that counts as flat even where it is more than the trend's tolerance. */
    private record Gauge(String name, double slack, DoubleSupplier reading, List<Double> samples) {
        Gauge(String name, double slack, DoubleSupplier reading) {
            this(name, slack, reading, new ArrayList<>());
        }

        Trend trend() {
            return Trend.of(samples, slack);
        }
    }

    @FaultTest("soak")
    void nothingGrows() {
        List<Gauge> gauges = gauges();
        List<Long> processes = processIds();
        Mixer mixer = new Mixer(cluster, faults, true);
        // A node keeps the workers of its greatest burst, so each has that burst before the first sample.
        cluster.nodes.forEach(node -> faults.exhaustPool(node).end());
        long end = System.nanoTime() + Duration.ofMinutes(Long.getLong(MINUTES)).toNanos();
        for (int round = 0; System.nanoTime() < end || round < Trend.MIN_SAMPLES; round++) {
            endure(mixer);
            carryOnFor(CALM);
            gauges.forEach(gauge -> gauge.samples.add(gauge.reading.getAsDouble()));
        }

        report(gauges);
        assertThat(processIds()).as("the services' processes").isEqualTo(processes);
        assertThat(gauges.stream().filter(gauge -> !gauge.trend().isFlat()).map(Gauge::name))
                .as("what grew")
                .isEmpty();
    }

    private List<Gauge> gauges() {
        List<Gauge> gauges = new ArrayList<>();
        for (Service service : cluster.services()) {
            gauges.add(new Gauge(service + ": heap after a full collection, MiB", 0, () -> {
                service.process().collectGarbage();
                return service.meter("jvm_gc_live_data_size_bytes") / MIB;
            }));
            gauges.add(new Gauge(service + ": threads", 4, () -> service.meter("jvm_threads_live_threads")));
        }
        // A second's writes wait there to be deleted.
        gauges.add(new Gauge("Outbox rows", 50, database::outboxRows));
        gauges.add(new Gauge("Redis keys", 0, cluster.redisContents::keys));
        gauges.add(new Gauge("Redis memory, MiB", 0.25, () -> cluster.redisContents.statistic("used_memory") / MIB));
        return gauges;
    }

    private List<Long> processIds() {
        return cluster.services().stream()
                .map(service -> service.process().pid())
                .toList();
    }

    private static void report(List<Gauge> gauges) {
        StringBuilder table = new StringBuilder(
                "| Median | Second quarter | Last quarter | Flat up to |\n| --- | --- | --- | --- |\n");
        StringBuilder samples = new StringBuilder();
        for (Gauge gauge : gauges) {
            Trend trend = gauge.trend();
            table.append(
                    "| %s | %.1f | %.1f | %.1f |\n".formatted(gauge.name, trend.early(), trend.late(), trend.limit()));
            samples.append(
                    gauge.samples.stream().map("%.2f"::formatted).collect(joining("\t", gauge.name + "\t", "\n")));
        }
        REPORT.addTable(table.toString());
        Report.save("soak.tsv", samples.toString());
    }
}
