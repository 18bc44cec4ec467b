package io.freshet.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** Times the waits of strong writes. */
final class WaitMeters {

    enum Outcome {
        ACKNOWLEDGED,
        BOUND,
        UNCONFIRMED
    }

    private final Map<Outcome, Timer> timers = new EnumMap<>(Outcome.class);

    WaitMeters(MeterRegistry registry) {
        for (Outcome outcome : Outcome.values()) {
            timers.put(
                    outcome,
                    Timer.builder("freshet.writes.wait")
                            .description("Waits after a commit until no node serves what it replaced")
                            .tag("outcome", outcome.name().toLowerCase(Locale.ROOT))
                            .register(registry));
        }
    }

    void record(Outcome outcome, long nanos) {
        requireNonNull(timers.get(outcome)).record(nanos, NANOSECONDS);
    }
}
