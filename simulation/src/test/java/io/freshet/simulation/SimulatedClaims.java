package io.freshet.simulation;

import static java.util.stream.Collectors.joining;

import io.freshet.Version;
import io.freshet.log.Clears;
import io.freshet.log.OutboxRow;
import io.freshet.outbox.Claims;
import io.freshet.outbox.Claims.Waiting;
import io.freshet.simulation.Database.Row;
import io.freshet.simulation.Database.Tables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A publisher's side of the database, as on PostgreSQL or, where rows are deleted by their ids, as on MySQL. */
final class SimulatedClaims extends SimulatedTables implements Claims {

    SimulatedClaims(Run run, Database database, Machine machine) {
        super(run, database, machine);
    }

    @Override
    public void renew(long logId, Duration maxStaleness) {
        execute(tables -> {
            if (database.counter() != null) {
                return;
            }
            if (tables.counter != null) {
                run.saw(Rare.NEW_LOG, machine.name);
                tables.members.put(logId, joining(maxStaleness, logId));
            }
            tables.counter = new Counter(logId, 0, 0);
            tables.incarnation = database.incarnation;
            tables.retired = false;
            tables.publishedId = run.plan.deletesById ? 0 : database.lastId;
            tables.clears = Clears.NONE;
            tables.provisional = Set.of();
            tables.lastRounds = List.of();
        });
    }

    @Override
    public boolean resume() {
        return call(tables -> {
            if (tables.counter == null || tables.retired) {
                return false;
            }
            run.saw(Rare.LOG_OUTLIVED_A_RESTART, machine.name);
            tables.incarnation = database.incarnation;
            return true;
        });
    }

    private boolean stands(long logId, long claimed) {
        return isLog(logId) && database.counter().claimed() == claimed;
    }

    @Override
    public Claim takeOver(Counter seen) {
        return call(tables -> {
            if (!stands(seen.logId(), seen.claimed())) {
                return null;
            }
            if (seen.claimed() > 0) {
                run.saw(Rare.TAKEOVER, machine.name, seen);
            }
            tables.counter = new Counter(seen.logId(), seen.claimed() + 1, tables.counter.published());
            return claim(tables);
        });
    }

    private Claim claim(Tables tables) {
        Counter counter = tables.counter;
        database.due.put(
                new Version(counter.logId(), counter.claimed()),
                database.unpublished().stream()
                        .filter(row -> row.id() > tables.sentId)
                        .toList());
        return new Claim(counter.logId(), counter.claimed(), counter.published(), tables.clears, tables.provisional);
    }

    @Override
    public Waiting readOutbox(Claim claim, Set<String> except, int maxBytes) {
        return call(tables -> {
            if (!stands(claim.logId(), claim.version())) {
                return null;
            }
            List<OutboxRow> rows = new ArrayList<>();
            Map<String, Long> sizes = new HashMap<>();
            for (Row row : database.unpublished()) {
                if (!except.contains(row.content().cache())) {
                    rows.add(row.content());
                    sizes.merge(row.content().cache(), 1L, Long::sum);
                }
            }
            if (rows.size() > run.plan.rowsPerRecord) {
                run.saw(Rare.OVERFLOW, machine.name);
            }
            // The first read, since a failed one may run later. No round covers less.
            database.snapshots.putIfAbsent(new Version(claim.logId(), claim.version()), run.now());
            return new Waiting(
                    rows.size() > run.plan.rowsPerRecord ? null : rows, sizes, Long.toString(database.lastId));
        });
    }

    @Override
    public Claim advance(Claim claim, Waiting sent, Clears clears, Set<String> provisional) {
        long sentId = Long.parseLong(sent.receipt());
        Claim next = call(tables -> {
            if (!stands(claim.logId(), claim.version())) {
                run.saw(Rare.ROUND_SENT_ON_A_LOST_CLAIM, machine.name, claim.version());
                return null;
            }
            tables.counter = new Counter(claim.logId(), claim.version() + 1, claim.version());
            tables.publishedId = run.plan.deletesById ? 0 : sentId;
            tables.sentId = sentId;
            tables.clears = clears;
            tables.provisional = provisional;
            tables.lastRounds = List.of();
            return claim(tables);
        });
        if (next != null && run.plan.deletesById) {
            execute(tables -> tables.outbox.removeIf(row -> row.id() <= sentId));
        }
        return next;
    }

    @Override
    public void leaveLastRounds(Version published, List<byte[]> records) {
        execute(tables -> {
            if (tables.counter != null
                    && tables.counter.logId() == published.logId()
                    && tables.counter.published() == published.number()) {
                tables.lastRounds = records;
            }
        });
    }

    @Override
    public boolean deletePublished(long logId) {
        execute(tables -> tables.outbox.removeIf(row -> isLog(logId) && row.id() <= tables.publishedId));
        return true;
    }

    @Override
    public void suspectAll(long suspicion) {
        execute(tables -> tables.members.replaceAll((id, row) -> row.suspicion() == 0 ? under(suspicion, row) : row));
    }

    @Override
    public void remove(long member, long suspicion) {
        execute(tables ->
                tables.members.computeIfPresent(member, (id, row) -> row.suspicion() == suspicion ? null : row));
    }
}
