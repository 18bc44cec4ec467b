package io.freshet.mysql;

import io.freshet.Version;
import io.freshet.database.JdbcOutbox;
import io.freshet.database.Statements;
import io.freshet.log.KeyLines;
import io.freshet.log.Namespace;
import io.freshet.log.OutboxRow;
import io.freshet.outbox.Backlog;
import io.freshet.outbox.Members.Standing;
import io.freshet.outbox.Roll;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A node's side of MySQL. */
final class MySqlOutbox extends JdbcOutbox {

    /** Names the database, since a transaction may have moved to another one on the same server. */
    private final String append;

    private final OutboxTable table;

    MySqlOutbox(DataSource dataSource, String database, Namespace namespace) {
        super(dataSource, namespace, Sql.COMMON);
        append = Sql.append(database);
        table = new OutboxTable(dataSource, namespace);
    }

    @Override
    public void append(Connection transaction, List<OutboxRow> rows) {
        rows.forEach(row -> Statements.execute(transaction, append, parameters(row)));
    }

    @Override
    public boolean carriesOnAfterRollback() {
        return true;
    }

    /** After a deadlock the connection carries on in a new transaction, which lacks the savepoint. */
    @Override
    public boolean mark(Connection transaction) {
        return Statements.succeeds(transaction, "SAVEPOINT freshet_mark");
    }

    @Override
    public boolean canCommit(Connection transaction) {
        return Statements.succeeds(transaction, "RELEASE SAVEPOINT freshet_mark");
    }

    @Override
    public void append(List<OutboxRow> rows) {
        asWriter(() -> statements.onConnection(connection -> commit(connection, rows)));
    }

    private boolean commit(Connection connection, List<OutboxRow> rows) throws SQLException {
        // Even for one row, or a round could see it before it has moved.
        connection.setAutoCommit(false);
        try {
            for (OutboxRow row : rows) {
                statements.run(connection, append, parameters(row), PreparedStatement::execute);
            }
        } catch (SQLException | RuntimeException e) {
            // Not every pool rolls back what it is handed.
            statements.mend(connection, "ROLLBACK");
            throw e;
        }
        // This commits.
        connection.setAutoCommit(true);
        return true;
    }

    @Override
    public Backlog backlog(long logId) {
        return new MySqlBacklog(table, logId, 0, List.of(), Set.of());
    }

    /** A driver may count only the rows that changed. */
    @Override
    public boolean answer(long member) {
        return statements.update(Sql.ANSWER, namespace, member) > 0
                || probe(member).standing() == Standing.MEMBER;
    }

    @Override
    public void acknowledge(long member, Version complete) {
        asWriter(() -> statements.update(Sql.ACKNOWLEDGE, complete.logId(), complete.number(), namespace, member));
    }

    @Override
    public Roll raiseBarrier() {
        Roll roll = readRoll();
        Counter counter = roll.counter();
        if (counter != null) {
            append(List.of(new OutboxRow(0, BARRIERS, List.of(Long.toString(counter.claimed() + 1)))));
        }
        return roll;
    }

    private @Nullable Object[] parameters(OutboxRow row) {
        Collection<String> keys = row.keys();
        return new @Nullable Object[] {
            namespace, row.writeId(), row.cache(), keys == null ? null : KeyLines.join(keys), row.provisional()
        };
    }
}
