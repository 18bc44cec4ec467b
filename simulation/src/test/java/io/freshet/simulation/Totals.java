package io.freshet.simulation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What many runs add up to. Thread-safe. */
final class Totals {
    private static final int WORKERS = Runtime.getRuntime().availableProcessors() + 1;

    final List<Violation> violations = new ArrayList<>();

    /** By state, the runs that reached it. */
    final Map<Rare, Long> reached = new EnumMap<>(Rare.class);

    private long seeds;
    private long steps;
    private long checks;
    private long simulatedMillis;
    private long slowestRecovery;

    /** Runs the seeds on all processors, and starts no more after this many violations. */
    static Totals of(long firstSeed, long count, int maxViolations, Consumer<String> progress) {
        Totals totals = new Totals();
        AtomicLong started = new AtomicLong();
        Runnable work = () -> {
            try (Kernel kernel = new Kernel()) {
                for (long next = started.getAndIncrement(); next < count; next = started.getAndIncrement()) {
                    if (totals.add(World.simulate(firstSeed + next, kernel, null), progress) >= maxViolations) {
                        started.set(count);
                    }
                }
            }
        };
        Stream.generate(() -> CompletableFuture.runAsync(work, job -> new Thread(job).start()))
                .limit(WORKERS)
                .toList()
                .forEach(CompletableFuture::join);
        totals.violations.sort(Comparator.comparingLong(Violation::seed));
        return totals;
    }

    /** Returns the number of violations so far. */
    private synchronized int add(Run run, Consumer<String> progress) {
        seeds++;
        steps += run.steps;
        checks += run.checks;
        simulatedMillis += run.endedAt / Dice.MILLI;
        slowestRecovery = Math.max(slowestRecovery, run.recovery);
        run.reached.forEach(state -> reached.merge(state, 1L, Long::sum));
        if (run.violation != null) {
            violations.add(run.violation);
            progress.accept(run.violation.toString());
        }
        if (seeds % 10_000 == 0) {
            progress.accept(summary());
        }
        return violations.size();
    }

    private String summary() {
        return "%,d seeds, %,d simulated seconds, %,d steps, %,d values checked, %d violations, slowest recovery %,d ms"
                .formatted(
                        seeds, simulatedMillis / 1000, steps, checks, violations.size(), slowestRecovery / Dice.MILLI);
    }

    @Override
    public synchronized String toString() {
        StringBuilder text = new StringBuilder();
        for (Rare state : Rare.values()) {
            text.append("%,12d %s%n"
                    .formatted(
                            reached.getOrDefault(state, 0L),
                            state.name().toLowerCase(Locale.ROOT).replace('_', ' ')));
        }
        return text.append(summary()).toString();
    }
}
