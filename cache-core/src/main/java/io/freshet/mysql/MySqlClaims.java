package io.freshet.mysql;

import io.freshet.database.JdbcClaims;
import io.freshet.log.Clears;
import io.freshet.log.Namespace;
import io.freshet.log.OutboxRow;
import io.freshet.mysql.OutboxTable.Row;
import io.freshet.outbox.Claims.Waiting;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A publisher's side of MySQL. A row waits for as long as it exists, and each round sends or clears every
 * committed row. So a row may be deleted once any round is recorded that was read after it was seen committed. Until
 * then it is sent again.
 */
final class MySqlClaims extends JdbcClaims {

    /** Of the rows that a clear stood in for, so many go with the round. The rest are cleared again. */
    private static final int MAX_EXCESS = 10_000;

    private static final int MAX_READS = 5;

    private final OutboxTable table;
    private final Reads reads = new Reads();

    /** Some of the rows that a read for the coming round found to be too many. */
    private String excess = OutboxTable.NO_IDS;

    private volatile @Nullable Survey survey;

    MySqlClaims(DataSource dataSource, Namespace namespace) {
        super(dataSource, namespace, Sql.COMMON);
        table = new OutboxTable(dataSource, namespace);
    }

    /** The suspect comes first, so that no new log is ever without it. */
    @Override
    public void renew(long logId, Duration maxStaleness) {
        if (statements.update(Sql.FIRST_LOG, namespace, logId) > 0 || read() != null) {
            return;
        }
        long largest = statements
                .list(Sql.LARGEST_BOUND, row -> row.getLong(1), namespace)
                .get(0);
        statements.update(Sql.ADD_SUSPECT, namespace, logId, logId, Math.max(largest, millis(maxStaleness)));
        if (statements.update(Sql.NEXT_LOG, logId, namespace, namespace, logId) == 0) {
            remove(logId, logId);
        }
    }

    @Override
    public boolean resume() {
        return statements.update(Sql.RESUME, namespace) > 0;
    }

    @Override
    public void suspectAll(long suspicion) {
        statements.update(Sql.SUSPECT_ALL, suspicion, namespace);
    }

    @Override
    public @Nullable Claim takeOver(Counter seen) {
        if (statements.update(Sql.TAKE_OVER, namespace, seen.logId(), seen.claimed()) == 0) {
            return null;
        }
        return statements.<@Nullable Claim>query(
                Sql.READ_CLAIM, row -> taken(seen, row), namespace, seen.logId(), seen.claimed() + 1);
    }

    @Override
    public @Nullable Waiting readOutbox(Claim claim, Set<String> except, int maxBytes) {
        return readOutbox(claim, except, maxBytes, MAX_READS);
    }

    private @Nullable Waiting readOutbox(Claim claim, Set<String> except, int maxBytes, int readsLeft) {
        reads.begin();
        Window window = window(claim);
        Waiting flooded = flooded(window, except);
        if (flooded != null) {
            return flooded;
        }
        List<Row> rows = table.read(claim, window, except, maxBytes / ROW_BYTES + 1);
        if (rows == null) {
            return null;
        }
        window.floods().forEach(flood -> flood.noteCommitted(rows));
        flooded = flooded(window, except);
        Waiting waiting = flooded != null ? flooded : waiting(rows, maxBytes);
        // A call in autocommit mode may move its row after it was read.
        return waiting != null || readsLeft == 1 ? waiting : readOutbox(claim, except, maxBytes, readsLeft - 1);
    }

    private Window window(Claim claim) {
        Survey latest = survey;
        return latest != null && latest.logId == claim.logId() ? latest.window() : Window.EVERYTHING;
    }

    /** Makes the round clear each cache whose rows it does not look at, though they may have committed. */
    private static @Nullable Waiting flooded(Window window, Set<String> cleared) {
        Map<String, Long> bytesByCache = new HashMap<>();
        window.floods().stream()
                .filter(flood -> flood.mayHaveCommitted() && !cleared.contains(flood.cache))
                .forEach(flood -> bytesByCache.put(flood.cache, Long.MAX_VALUE));
        return bytesByCache.isEmpty() ? null : new Waiting(null, bytesByCache, OutboxTable.NO_IDS);
    }

    private @Nullable Waiting waiting(List<Row> rows, int maxBytes) {
        Map<String, Long> bytesByCache = new HashMap<>();
        rows.forEach(row -> bytesByCache.merge(row.cache(), row.bytes(), Long::sum));
        if (rows.stream().mapToLong(Row::bytes).sum() > maxBytes) {
            excess = OutboxTable.ids(rows.stream().limit(MAX_EXCESS).map(Row::id));
            return new Waiting(null, bytesByCache, OutboxTable.NO_IDS);
        }
        List<OutboxRow> whole = table.withKeys(rows);
        return whole == null
                ? null
                : new Waiting(whole, bytesByCache, OutboxTable.ids(rows.stream().map(Row::id)));
    }

    @Override
    public @Nullable Claim advance(Claim claim, Waiting sent, Clears clears, Set<String> provisional) {
        byte[] changed = changedClears(claim, clears, provisional);
        if (statements.update(Sql.ADVANCE, changed, window(claim).firstId(), namespace, claim.logId(), claim.version())
                == 0) {
            return null;
        }
        reads.recordLast();
        table.delete(sent.receipt());
        table.delete(excess);
        excess = OutboxTable.NO_IDS;
        return next(claim, clears, provisional);
    }

    @Override
    public boolean deletePublished(long logId) {
        Survey current = survey;
        if (current == null || current.logId != logId) {
            current = new Survey(table, reads, logId);
            survey = current;
        }
        return current.step();
    }
}
