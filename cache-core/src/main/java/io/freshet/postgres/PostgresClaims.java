package io.freshet.postgres;

import io.freshet.database.JdbcClaims;
import io.freshet.database.Statements;
import io.freshet.log.Clears;
import io.freshet.log.KeyLines;
import io.freshet.log.Namespace;
import io.freshet.log.OutboxRow;
import io.freshet.outbox.Claims.Claim;
import io.freshet.outbox.Claims.Waiting;
import io.freshet.outbox.CounterRow.Counter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A publisher's side of PostgreSQL. */
public final class PostgresClaims extends JdbcClaims {

    private static final int MAX_DELETED = 10_000;

    /** For statements that must step over a backlog of any size. */
    private final Statements scans;

    /** Every row that this snapshot could see has been deleted. */
    private String cleaned = Sql.EMPTY_SNAPSHOT;

    /** Stays put while a backlog lasts, or new rows could keep a slow pass from ever being the last. */
    private @Nullable String target;

    private long cleanedLogId;

    public PostgresClaims(DataSource dataSource, Namespace namespace) {
        super(dataSource, namespace, Sql.COMMON);
        scans = new Statements(dataSource, Duration.ofMinutes(1));
    }

    @Override
    public void renew(long logId, Duration maxStaleness) {
        statements.call(Sql.RENEW, namespace, logId, millis(maxStaleness));
    }

    @Override
    public boolean resume() {
        return statements.query(Sql.RESUME, row -> row.next() && row.getBoolean(1), namespace);
    }

    @Override
    public void suspectAll(long suspicion) {
        statements.call(Sql.SUSPECT_ALL, namespace, suspicion, namespace);
    }

    @Override
    public @Nullable Claim takeOver(Counter seen) {
        return statements.<@Nullable Claim>query(
                Sql.TAKE_OVER, row -> taken(seen, row), namespace, seen.logId(), seen.claimed());
    }

    @Override
    public @Nullable Waiting readOutbox(Claim claim, Set<String> except, int maxBytes) {
        return (except.isEmpty() ? statements : scans)
                .<@Nullable Waiting>query(
                        Sql.READ_OUTBOX,
                        rows -> rows.next() ? waiting(rows, maxBytes) : null,
                        maxBytes,
                        namespace,
                        except.toArray(String[]::new),
                        maxBytes / ROW_BYTES + 1,
                        claim.logId(),
                        claim.version());
    }

    /** Call on the first row. */
    static Waiting waiting(ResultSet result, int maxBytes) throws SQLException {
        String snapshot = result.getString(1);
        List<OutboxRow> rows = new ArrayList<>();
        Map<String, Long> bytesByCache = new HashMap<>();
        long total = 0;
        for (boolean more = result.getString(2) != null; more; more = result.next()) {
            String cache = result.getString(2);
            long bytes = result.getLong(3);
            String keys = result.getString(5);
            total += bytes;
            bytesByCache.merge(cache, bytes, Long::sum);
            rows.add(new OutboxRow(
                    result.getLong(4),
                    cache,
                    keys == null ? null : KeyLines.split(keys),
                    keys == null && result.getBoolean(6)));
        }
        return new Waiting(total <= maxBytes ? rows : null, bytesByCache, snapshot);
    }

    @Override
    public @Nullable Claim advance(Claim claim, Waiting sent, Clears clears, Set<String> provisional) {
        byte[] changed = changedClears(claim, clears, provisional);
        boolean advanced = statements.query(
                Sql.ADVANCE, ResultSet::next, namespace, claim.logId(), claim.version(), sent.receipt(), changed);
        return advanced ? next(claim, clears, provisional) : null;
    }

    @Override
    public boolean deletePublished(long logId) {
        if (logId != cleanedLogId) {
            cleanedLogId = logId;
            target = null;
            cleaned = Sql.EMPTY_SNAPSHOT;
        }
        return scans.query(
                Sql.DELETE_PUBLISHED,
                row -> {
                    if (!row.next()) {
                        return true;
                    }
                    boolean all = row.getLong(1) < MAX_DELETED;
                    boolean latest = target == null;
                    cleaned = all ? row.getString(2) : cleaned;
                    target = all ? null : row.getString(2);
                    return all && latest;
                },
                cleaned,
                MAX_DELETED,
                target,
                namespace,
                logId);
    }
}
