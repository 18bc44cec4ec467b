package io.freshet.simulation;

import io.freshet.Version;
import io.freshet.outbox.CounterRow;
import io.freshet.outbox.CounterRow.Counter;
import io.freshet.outbox.Roll;
import io.freshet.outbox.Roll.Member;
import io.freshet.simulation.Database.Tables;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** What a node's and a publisher's side of the database have in common. */
abstract class SimulatedTables implements CounterRow {
    final Run run;
    final Database database;
    final Machine machine;

    SimulatedTables(Run run, Database database, Machine machine) {
        this.run = run;
        this.database = database;
        this.machine = machine;
    }

    final <T> T call(Function<Tables, T> statement) {
        return database.call(machine, () -> statement.apply(database.tables));
    }

    final void execute(Consumer<Tables> statement) {
        database.execute(machine, () -> statement.accept(database.tables));
    }

    final boolean isLog(long logId) {
        return database.counter() != null && database.counter().logId() == logId;
    }

    @Override
    public Counter read() {
        return call(tables -> database.counter());
    }

    @Override
    public void retire(long logId) {
        execute(tables -> {
            if (isLog(logId)) {
                run.saw(Rare.LOG_RETIRED, machine.name);
                tables.retired = true;
            }
        });
    }

    public Roll readRoll() {
        return call(this::roll);
    }

    final Roll roll(Tables tables) {
        return new Roll(database.counter(), new LinkedHashMap<>(tables.members));
    }

    static Member joining(Duration bound, long suspicion) {
        return new Member(bound, new Version(0, 0), suspicion);
    }

    static Member under(long suspicion, Member member) {
        return new Member(member.maxStaleness(), member.acknowledged(), suspicion);
    }
}
