package io.freshet.publisher;

import io.freshet.shared.Sweep;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** What a publisher counts. Thread-safe. */
final class PublisherMeters {

    final Counter takeovers;
    private final Counter rounds;
    private final Counter keys;
    private final Counter overflows;
    private final AtomicLong swept = new AtomicLong();

    PublisherMeters(MeterRegistry registry) {
        takeovers = counter(registry, "takeovers", "Times that this process began to publish");
        rounds = counter(registry, "rounds", "Rounds acknowledged, heartbeats included");
        keys = counter(registry, "keys", "Key invalidations published");
        overflows = counter(registry, "overflows", "Rounds that cleared caches whose rows did not fit");
        Gauge.builder("freshet.sweeper.version", swept::get)
                .description("Last version that this process swept from Redis")
                .register(registry);
    }

    private static Counter counter(MeterRegistry registry, String name, String description) {
        return Counter.builder("freshet.publisher." + name)
                .description(description)
                .register(registry);
    }

    void sent(Draft draft) {
        rounds.increment();
        keys.increment(
                draft.round().keys().values().stream().mapToInt(Set::size).sum());
        if (draft.overflowed()) {
            overflows.increment();
        }
    }

    void swept(Sweep sweep) {
        swept.set(sweep.to());
    }
}
