package io.freshet.simulation;

import io.freshet.Version;
import io.freshet.log.Clears;
import io.freshet.log.OutboxRow;
import io.freshet.log.Round;
import io.freshet.log.RoundFormat;
import io.freshet.outbox.CounterRow.Counter;
import io.freshet.outbox.Roll.Member;
import io.freshet.simulation.Machine.Server;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The application's table and Freshet's. It restarts, and goes back to a backup. */
final class Database {

    /** An outbox row. Ids are in the order of the commits, which only this model can know. */
    record Row(long id, OutboxRow content) {}

    /** All that a backup holds. */
    static final class Tables {
        long[] values;
        List<Row> outbox = new ArrayList<>();
        Map<Long, Member> members = new LinkedHashMap<>();
        Counter counter;
        int incarnation;
        boolean retired;
        /** The last row that a recorded round has sent. */
        long sentId;

        /** The last row that is never read again. */
        long publishedId;

        Clears clears = Clears.NONE;
        Set<String> provisional = Set.of();
        List<byte[]> lastRounds = List.of();

        Tables copy() {
            Tables copy = new Tables();
            copy.values = values.clone();
            copy.outbox.addAll(outbox);
            copy.members.putAll(members);
            copy.counter = counter;
            copy.incarnation = incarnation;
            copy.retired = retired;
            copy.sentId = sentId;
            copy.publishedId = publishedId;
            copy.clears = clears;
            copy.provisional = provisional;
            copy.lastRounds = lastRounds;
            return copy;
        }
    }

    final History history;
    final Session[] locks;

    /** When each round read the outbox. */
    final Map<Version, Long> snapshots = new HashMap<>();

    /** The rows that waited when each version was claimed. Its round must bring them. */
    final Map<Version, List<Row>> due = new HashMap<>();

    Tables tables = new Tables();
    int incarnation = 1;

    /** Changes whenever all connections are lost. */
    int connections;

    int outages;
    long lastId;
    long lastChange;

    private final Run run;
    private long lastValue;

    Database(Run run) {
        this.run = run;
        tables.values = new long[run.plan.rows];
        Arrays.setAll(tables.values, row -> run.dice.chance(0.3) ? History.ABSENT : newValue());
        history = new History(tables.values);
        locks = new Session[run.plan.rows];
    }

    long newValue() {
        return ++lastValue;
    }

    /** A statement that fails may have taken effect, or may yet. */
    <T> T call(Machine from, Supplier<T> statement) {
        from.travel();
        if (!reaches(from)) {
            throw new Failure("The database cannot be reached");
        }
        if (run.fails()) {
            int sentOn = connections;
            if (run.dice.coin()) {
                run.kernel.after(run.dice.coin() ? 0 : run.delay(), null, () -> {
                    if (sentOn == connections) {
                        run.saw(Rare.STATEMENT_RAN_AFTER_ITS_FAILURE, from.name);
                        var unused = statement.get();
                    }
                });
            }
            throw new Failure("The database did not answer");
        }
        T answer = statement.get();
        from.travel();
        return answer;
    }

    void execute(Machine from, Runnable statement) {
        call(from, () -> {
            statement.run();
            return null;
        });
    }

    private boolean reaches(Machine from) {
        return outages == 0 && !from.cutOffFrom.contains(Server.DATABASE);
    }

    /** Null unless it records this incarnation. */
    Counter counter() {
        return tables.incarnation == incarnation && !tables.retired ? tables.counter : null;
    }

    void append(List<OutboxRow> rows) {
        lastChange = run.now();
        rows.forEach(row -> tables.outbox.add(new Row(++lastId, row)));
    }

    List<Row> unpublished() {
        long published = tables.publishedId;
        return tables.outbox.isEmpty()
                ? List.of()
                : tables.outbox.stream().filter(row -> row.id() > published).toList();
    }

    /** Call for each record that is sent. */
    void checkComplete(byte[] record) {
        ByteBuffer header = ByteBuffer.wrap(record);
        Version version = new Version(header.getLong(1), header.getLong(9));
        List<Row> owed = due.getOrDefault(version, List.of());
        if (owed.isEmpty() || run.plan.theme == Plan.Theme.REWIND) {
            return;
        }
        Round round = RoundFormat.decode(record, version.logId());
        Map<String, Set<String>> keys = round.keys();
        for (Row row : owed) {
            OutboxRow content = row.content();
            boolean named = content.keys() != null
                    && keys.getOrDefault(content.cache(), Set.of()).containsAll(content.keys());
            if (!named && !content.provisional() && round.clears().of(content.cache()) < round.version()) {
                run.violate(Violation.Promise.NO_LOST_INVALIDATION, "version " + version + " lacks " + content);
            }
        }
    }

    void restart() {
        incarnation++;
        dropConnections();
    }

    private void dropConnections() {
        connections++;
        Arrays.fill(locks, null);
    }

    /** For the promises, this writes every row that it changes. */
    void goBackTo(Tables backup) {
        dropConnections();
        for (int row = 0; row < locks.length; row++) {
            if (tables.values[row] != backup.values[row]) {
                run.saw(Rare.COMMIT_LOST_IN_A_RESTORE, row, backup.values[row]);
                history.replace(row, backup.values[row], run.now());
            }
        }
        tables = backup.copy();
        lastChange = run.now();
    }
}
