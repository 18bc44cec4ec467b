package io.freshet.simulation;

import static java.util.Objects.requireNonNullElse;

import io.freshet.log.OutboxRow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** One transaction on the application's table. */
final class Session {
    final Machine machine;
    final List<OutboxRow> outbox = new ArrayList<>();

    /** Its values by row, until it ends. */
    Map<Integer, Long> written = new LinkedHashMap<>();

    /** It may still find a put of one of these, until it invalidates the key again. */
    final Set<Long> overwritten = new HashSet<>();

    final List<History.Span> replaced = new ArrayList<>();
    long committedAt;

    /** Whether a trigger names some of its keys, so that its own node does not see it at once. */
    boolean partlyByTrigger;

    private final Run run;
    private final Database database;
    private final int connection;
    private final long[] snapshot;
    private boolean ended;

    Session(Run run, Database database, Machine machine, boolean repeatable) {
        this.run = run;
        this.database = database;
        this.machine = machine;
        connection = database.connections;
        snapshot = repeatable ? database.tables.values.clone() : null;
    }

    /** What it sees of the row although others do not, or null. */
    Long privateValue(int row) {
        return written.containsKey(row) || snapshot == null ? written.get(row) : Long.valueOf(snapshot[row]);
    }

    long read(int row) {
        return statement(() -> requireNonNullElse(privateValue(row), database.tables.values[row]));
    }

    /** Returns false if another transaction has locked the row. */
    boolean write(int row, long value) {
        return statement(() -> {
            if (database.locks[row] != null && !equals(database.locks[row])) {
                return false;
            }
            database.locks[row] = this;
            Long before = written.put(row, value);
            if (before != null) {
                overwritten.add(before);
            }
            return true;
        });
    }

    void append(List<OutboxRow> rows) {
        statement(() -> outbox.addAll(rows));
    }

    /** A failed statement fails the transaction, so it does not matter whether it still runs. */
    private <T> T statement(Supplier<T> work) {
        database.execute(machine, () -> {});
        if (ended || connection != database.connections) {
            throw new Failure("The connection is lost");
        }
        T result = work.get();
        machine.travel();
        return result;
    }

    /** If this fails, it may have committed, or may do so until it is rolled back. */
    void commit() {
        if (!run.calm && run.dice.chance(10 * run.plan.failureRate)) {
            run.kernel.after(run.dice.between(0, run.plan.bound / 8), null, this::takeEffect);
            throw new Failure("The commit timed out");
        }
        if (!database.call(machine, this::takeEffect)) {
            throw new Failure("The connection is lost");
        }
    }

    private boolean takeEffect() {
        if (ended || connection != database.connections) {
            return false;
        }
        committedAt = run.now();
        boolean provisional = outbox.stream().anyMatch(OutboxRow::provisional);
        written.forEach((row, value) -> {
            database.tables.values[row] = value;
            History.Span span = database.history.replace(row, value, committedAt);
            span.announcedAt = provisional ? Long.MAX_VALUE : committedAt;
            replaced.add(span);
            if (outbox.stream().noneMatch(announced -> Caches.covers(announced, row))) {
                run.violate(Violation.Promise.NO_LOST_INVALIDATION, "row " + row + " commits with only " + outbox);
            }
        });
        run.note("commit", machine.name, written, outbox);
        database.append(outbox);
        end();
        return true;
    }

    /** Rolls back, unless it has committed. */
    void end() {
        ended = true;
        for (int row = 0; row < database.locks.length; row++) {
            if (equals(database.locks[row])) {
                database.locks[row] = null;
            }
        }
    }
}
