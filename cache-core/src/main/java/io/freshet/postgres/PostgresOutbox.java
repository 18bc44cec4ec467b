package io.freshet.postgres;

import io.freshet.Version;
import io.freshet.database.JdbcClaims;
import io.freshet.database.JdbcOutbox;
import io.freshet.database.Statements;
import io.freshet.log.KeyLines;
import io.freshet.log.Namespace;
import io.freshet.log.OutboxRow;
import io.freshet.outbox.Backlog;
import io.freshet.outbox.Claims.Waiting;
import io.freshet.outbox.Roll;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.Collection;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A node's side of PostgreSQL. */
public final class PostgresOutbox extends JdbcOutbox {

    public PostgresOutbox(DataSource dataSource, Namespace namespace) {
        super(dataSource, namespace, Sql.COMMON);
    }

    @Override
    public void append(Connection transaction, List<OutboxRow> rows) {
        Statements.execute(transaction, appendSql(rows), parameters(rows));
    }

    @Override
    public boolean canCommit(Connection transaction) {
        return Statements.succeeds(transaction, Sql.NOTHING);
    }

    @Override
    public void append(List<OutboxRow> rows) {
        asWriter(() -> statements.update(appendSql(rows), parameters(rows)));
    }

    @Override
    public Backlog backlog(long logId) {
        return backlog(logId, "");
    }

    private Backlog backlog(long logId, String place) {
        return maxBytes -> {
            Waiting waiting = statements.<@Nullable Waiting>query(
                    Sql.READ_BACKLOG,
                    rows -> rows.next() ? PostgresClaims.waiting(rows, maxBytes) : null,
                    maxBytes,
                    namespace,
                    place,
                    new String[0],
                    maxBytes / JdbcClaims.ROW_BYTES + 1,
                    logId);
            return waiting == null ? null : new Backlog.Look(waiting.rows(), backlog(logId, waiting.receipt()));
        };
    }

    @Override
    public boolean answer(long member) {
        return statements.query(Sql.ANSWER, row -> row.next() && row.getBoolean(1), namespace, member);
    }

    @Override
    public void acknowledge(long member, Version complete) {
        asWriter(() -> statements.query(
                Sql.ACKNOWLEDGE, ResultSet::next, namespace, member, complete.logId(), complete.number()));
    }

    @Override
    public Roll raiseBarrier() {
        return asWriter(
                () -> statements.query(Sql.RAISE_BARRIER, JdbcOutbox::roll, BARRIERS, namespace, namespace, namespace));
    }

    private static String appendSql(List<OutboxRow> rows) {
        return rows.size() == 1 ? Sql.APPEND_ONE : Sql.APPEND;
    }

    private @Nullable Object[] parameters(List<OutboxRow> rows) {
        long[] writeIds = new long[rows.size()];
        String[] caches = new String[rows.size()];
        @Nullable String[] lines = new String[rows.size()];
        boolean[] provisional = new boolean[rows.size()];
        for (int i = 0; i < rows.size(); i++) {
            OutboxRow row = rows.get(i);
            Collection<String> keys = row.keys();
            writeIds[i] = row.writeId();
            provisional[i] = row.provisional();
            caches[i] = row.cache();
            lines[i] = keys == null ? null : KeyLines.join(keys);
        }
        return rows.size() == 1
                ? new @Nullable Object[] {namespace, writeIds[0], caches[0], lines[0], provisional[0]}
                : new Object[] {namespace, writeIds, caches, lines, provisional};
    }
}
