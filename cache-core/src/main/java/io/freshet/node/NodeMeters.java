package io.freshet.node;

import io.freshet.Freshet;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** What a node reports about itself. */
final class NodeMeters {

    private NodeMeters() {}

    static void register(MeterRegistry registry, Freshet node, Progress progress, PendingWrites pending, LoadCap cap) {
        TimeGauge.builder("freshet.freshness.lag", () -> node.freshness().lag().toNanos(), TimeUnit.NANOSECONDS)
                .description("Every write older than this has been applied")
                .register(registry);
        gauge(
                registry,
                "degraded",
                "1 while the lag exceeds max-staleness",
                () -> node.freshness().degraded() ? 1 : 0);
        gauge(
                registry,
                "riding",
                "1 while the log stands still, and the outbox keeps this node fresh",
                () -> node.freshness().riding() ? 1 : 0);
        gauge(
                registry,
                "applied.version",
                "Last round applied",
                () -> progress.view().applied());
        gauge(registry, "writes.pending", "Own and hinted writes that the log has not brought yet", pending::size);
        gauge(registry, "loads.running", "Loads that hold a place under the cap", cap::running);
        FunctionCounter.builder("freshet.gaps", progress, Progress::gaps)
                .description("Times that this node missed rounds and dropped its L1")
                .register(registry);
    }

    private static void gauge(MeterRegistry registry, String name, String description, Supplier<Number> value) {
        Gauge.builder("freshet." + name, value).description(description).register(registry);
    }
}
