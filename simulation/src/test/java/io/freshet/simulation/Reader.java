package io.freshet.simulation;

import io.freshet.Read;
import io.freshet.Source;
import io.freshet.simulation.Violation.Promise;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The ways in which the application reads. Every answer is judged. */
final class Reader {
    private final World world;
    private final Run run;
    private final Dice dice;
    private final Application app;

    Reader(World world, Application app) {
        this.world = world;
        this.app = app;
        run = world.run;
        dice = run.dice;
    }

    /** Counts as a load under the cap. */
    private <T> T loading(Supplier<T> load) {
        if (++app.loaders > run.plan.loads.maxConcurrent() && app.machine.isAlive()) {
            run.violate(Promise.NO_OUTAGE, app.machine.name + " runs " + app.loaders + " loaders");
        }
        try {
            return load.get();
        } finally {
            app.loaders--;
        }
    }

    private String select(int row) {
        Session session = app.session();
        long value = session != null
                ? session.read(row)
                : world.database.call(app.machine, () -> world.database.tables.values[row]);
        run.note("select", app.machine.name, row, value);
        dawdle();
        return Caches.text(value);
    }

    private void dawdle() {
        if (!run.calm && dice.chance(0.2)) {
            app.machine.sleep(run.delay());
        }
    }

    private String load(int row) {
        return loading(() -> select(row));
    }

    private Expectation expect(Receipt handed) {
        Expectation expected = app.expect();
        if (handed != null) {
            handed.rows().forEach(row -> expected.own()[row] = Math.max(expected.own()[row], handed.committedAt()));
        }
        return expected;
    }

    private void judge(Expectation expected, int row, long value, Read<?> read, String how) {
        run.note("read", app.machine.name, how, row, value, read);
        Session session = app.session();
        Long own = session == null ? null : session.privateValue(row);
        if (own == null || (own != value && !session.overwritten.contains(value))) {
            app.judge(expected, row, value, read.stale(), how + " from " + read.source());
        }
        if (read.source() == Source.L2) {
            run.saw(Rare.READ_FROM_REDIS);
        }
    }

    Read<String> row(int row, Receipt handed) {
        Expectation expected = expect(handed);
        Read<String> read = app.rows.read(row, this::load, handed == null ? null : handed.version());
        judge(expected, row, Caches.value(read.value()), read, handed == null ? "a read" : "a read with a version");
        return read;
    }

    /** Returns the row's half of its pair. */
    long pair(int row, Receipt handed) {
        Expectation expected = expect(handed);
        int first = row / 2 * 2;
        Read<String> read = app.pairs.read(
                row / 2,
                key -> loading(() -> {
                    String value =
                            Caches.pair(app.rows.get(first, this::select), app.rows.get(first + 1, this::select));
                    dawdle();
                    return value;
                }),
                handed == null ? null : handed.version());
        judge(expected, first, Caches.half(read.value(), 0), read, "a pair");
        judge(expected, first + 1, Caches.half(read.value(), 1), read, "a pair");
        return Caches.half(read.value(), row % 2);
    }

    void batch(int row) {
        Expectation expected = expect(null);
        List<Integer> keys = List.of(row, dice.below(run.plan.rows), dice.below(run.plan.rows));
        app.rows
                .readAll(
                        keys,
                        missing -> loading(() -> {
                            Map<Integer, String> found = new HashMap<>();
                            missing.forEach(key -> found.put(key, select(key)));
                            found.values().removeIf(Objects::isNull);
                            return found;
                        }),
                        null)
                .forEach((key, read) -> judge(expected, key, Caches.value(read.value()), read, "a batch"));
    }

    CompletableFuture<?> async(int row) {
        Expectation expected = expect(null);
        boolean mayBeStale = !run.plan.cache.staleIfError().isZero();
        return app.rows
                .async()
                .get(row, key -> CompletableFuture.supplyAsync(() -> select(key), app.machine.workers("driver", 1)))
                .thenAccept(value -> app.judge(expected, row, Caches.value(value), mayBeStale, "an asynchronous read"));
    }

    /** The application looks, loads and puts by itself. */
    void aside(int row) {
        Expectation expected = expect(null);
        String found = app.rows.get(row);
        if (found != null) {
            app.judge(expected, row, Caches.value(found), false, "a look");
        } else {
            run.saw(Rare.PUT_AFTER_A_MISS, app.machine.name, row);
            app.rows.put(row, select(row));
        }
    }
}
