package io.freshet.publisher;

import io.freshet.Version;
import io.freshet.log.Log;
import io.freshet.outbox.Claims;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Scheduler;
import io.freshet.shared.Buckets;
import io.freshet.shared.Hints;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** A running publisher: rounds, cleaner, roll call and sweeper. Any number may run in a namespace; one is active at a time. */
public final class Publisher implements AutoCloseable {

    private final Rounds rounds;
    private final Sweeper sweeper;
    private final List<Scheduler.Loop> loops;

    /**
     * Starts as a standby. It borrows its arguments and closes none of them.
     *
     * @param random the source of log ids, which must not repeat between processes
     */
    public Publisher(
            PublisherSettings settings,
            Claims claims,
            Log log,
            Buckets buckets,
            Hints hints,
            Clock clock,
            Scheduler scheduler,
            Random random,
            MeterRegistry registry) {
        PublisherMeters meters = new PublisherMeters(registry);
        LastRounds lastRounds = new LastRounds(claims, clock, settings.timing());
        Rounds started = new Rounds(settings, claims, log, lastRounds, clock, random, meters);
        rounds = started;
        sweeper = new Sweeper(started::published, log, buckets, clock, meters);
        Gauge.builder("freshet.publisher.active", () -> started.published() == null ? 0 : 1)
                .description("1 while this process publishes, 0 while it stands by")
                .register(registry);
        Cleaner cleaner = new Cleaner(started::published, claims);
        RollCall rollCall = new RollCall(claims, clock, random);
        // One loop, so that both need only one connection.
        Scheduler.Step tidy = () -> {
            if (started.published() != null) {
                rollCall.step();
            }
            return cleaner.step();
        };
        Scheduler.Loop publishing = scheduler.repeat("rounds", rounds::step);
        hints.listen(hint -> {
            if (started.isResting()) {
                publishing.wake();
            }
        });
        loops = List.of(
                publishing,
                scheduler.repeat("last-rounds", lastRounds::step),
                scheduler.repeat("cleaner", tidy),
                scheduler.repeat("sweeper", sweeper::step));
    }

    /** The last acknowledged round while this publisher is active, or null while it stands by. */
    public @Nullable Version published() {
        return rounds.published();
    }

    @Override
    public void close() {
        loops.forEach(Scheduler.Loop::close);
        sweeper.close();
    }
}
