package io.freshet.postgres;

import io.freshet.log.Namespace;
import io.freshet.outbox.CounterRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The part that a node's and a publisher's side have in common. */
abstract class PostgresCounterRow implements CounterRow {

    final String namespace;
    final Statements statements;

    PostgresCounterRow(DataSource dataSource, Namespace namespace) {
        this.namespace = namespace.name();
        this.statements = new Statements(dataSource, Duration.ofSeconds(5));
    }

    @Override
    public @Nullable Counter read() {
        return statements.<@Nullable Counter>query(Sql.READ_COUNTER, PostgresCounterRow::counter, namespace);
    }

    private static @Nullable Counter counter(ResultSet row) throws SQLException {
        row.next();
        if (row.getBoolean(1)) {
            throw new SQLException("The server is read-only", Statements.READ_ONLY);
        }
        return row.getObject(2) == null ? null : new Counter(row.getLong(2), row.getLong(3), row.getLong(4));
    }

    @Override
    public void retire(long logId) {
        statements.update(Sql.RETIRE, namespace, logId);
    }
}
