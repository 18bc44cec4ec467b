package io.freshet.simulation;

import static java.util.stream.Collectors.joining;

import io.freshet.Version;
import io.freshet.log.OutboxRow;
import io.freshet.node.TieredCache.Reading;
import io.freshet.outbox.Backlog;
import io.freshet.outbox.Members.Standing;
import io.freshet.outbox.Outbox;
import io.freshet.outbox.Outbox.LogEnd;
import io.freshet.outbox.Roll;
import io.freshet.outbox.Roll.Member;
import io.freshet.simulation.Database.Row;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** A node's side of the database. */
final class SimulatedOutbox extends SimulatedTables implements Outbox {
    long member;

    private final Supplier<Session> session;

    SimulatedOutbox(Run run, Database database, Machine machine, Supplier<Session> session) {
        super(run, database, machine);
        this.session = session;
    }

    @Override
    public void append(Connection transaction, List<OutboxRow> rows) {
        session.get().append(rows);
    }

    @Override
    public void append(List<OutboxRow> rows) {
        execute(tables -> {
            run.note("append", machine.name, rows);
            database.append(rows);
        });
    }

    @Override
    public boolean canCommit(Connection transaction) {
        return true;
    }

    @Override
    public Backlog backlog(long logId) {
        return backlog(logId, 0);
    }

    private Backlog backlog(long logId, long afterId) {
        return maxBytes -> call(tables -> {
            List<OutboxRow> rows = database.unpublished().stream()
                    .filter(row -> row.id() > afterId)
                    .map(Row::content)
                    .toList();
            if (!isLog(logId)) {
                return null;
            }
            if (!rows.isEmpty()) {
                run.saw(Rare.ROWS_FORESEEN, machine.name, rows);
            }
            return new Backlog.Look(
                    rows.size() > run.plan.rowsPerRecord ? null : rows, backlog(logId, database.lastId));
        });
    }

    @Override
    public LogEnd readLogEnd(long applied) {
        return call(tables -> {
            if (database.counter() == null) {
                return null;
            }
            List<byte[]> lastRounds = tables.counter.published() > applied ? tables.lastRounds : List.of();
            if (!lastRounds.isEmpty()) {
                run.saw(Rare.LAST_ROUNDS_TAKEN_FROM_THE_DATABASE, machine.name);
            }
            return new LogEnd(tables.counter, tables.provisional, lastRounds);
        });
    }

    @Override
    public Reading probe(long member) {
        return call(tables -> {
            Member row = tables.members.get(member);
            if (row == null && member != 0) {
                run.saw(Rare.LIVE_NODE_LOST_ITS_MEMBERSHIP, machine.name);
            }
            return new Reading(
                    database.counter(),
                    row == null ? Standing.MISSING : row.suspicion() == 0 ? Standing.MEMBER : Standing.SUSPECT);
        });
    }

    @Override
    public void join(long member, Duration maxStaleness) {
        this.member = member;
        execute(tables -> tables.members.put(member, joining(maxStaleness, 0)));
    }

    @Override
    public boolean answer(long member) {
        return call(tables -> tables.members.computeIfPresent(member, (id, row) -> under(0, row)) != null);
    }

    @Override
    public void acknowledge(long member, Version complete) {
        execute(tables -> tables.members.computeIfPresent(
                member, (id, row) -> new Member(row.maxStaleness(), complete, row.suspicion())));
    }

    @Override
    public void leave(long member) {
        execute(tables -> tables.members.remove(member));
    }

    @Override
    public Roll raiseBarrier() {
        return call(tables -> {
            if (database.counter() != null) {
                database.append(
                        List.of(new OutboxRow(0, BARRIERS, List.of(Long.toString(tables.counter.claimed() + 1)))));
            }
            return roll(tables);
        });
    }
}
