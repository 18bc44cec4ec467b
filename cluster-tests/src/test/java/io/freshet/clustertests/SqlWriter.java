package io.freshet.clustertests;

import io.freshet.checker.Receipt;
import io.freshet.clustertests.report.Tally;
import io.freshet.clustertests.report.Timeline;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Writes past the nodes, so that only a trigger tells them. For one thread. */
final class SqlWriter implements AutoCloseable {
    /** Long enough for readers to come by. */
    private static final Duration BEFORE_ROLLBACK = Duration.ofMillis(50);

    private final Cluster cluster;
    private final Traffic traffic;
    private final Timeline timeline;
    private Connection connection;

    SqlWriter(Cluster cluster, Traffic traffic, Timeline timeline) {
        this.cluster = cluster;
        this.traffic = traffic;
        this.timeline = timeline;
    }

    void write(Row row, boolean commit) {
        traffic.asWriter(() -> {
            long began = System.nanoTime();
            try {
                if (connection == null) {
                    connection = cluster.database.connect();
                    connection.setAutoCommit(false);
                }
                transact(row, commit);
                return null;
            } catch (SQLException e) {
                close();
                // Only what excuses a node's 503 excuses this.
                throw traffic.failed("plain SQL", began, 503, e.toString());
            }
        });
    }

    private void transact(Row row, boolean commit) throws SQLException {
        long revision = cluster.history.beginWrite(row);
        try (Statement statement = connection.createStatement()) {
            statement.execute("UPDATE %s SET revision = %d WHERE id = %d".formatted(row.cache(), revision, row.id()));
            if (commit) {
                ResultSet stored = statement.executeQuery(
                        "SELECT replaced FROM %s WHERE id = %d".formatted(row.cache(), row.id()));
                stored.next();
                long replaced = stored.getLong(1);
                connection.commit();
                traffic.committed(row, revision, Receipt.ofPlainSql(System.nanoTime(), replaced));
            } else {
                LockSupport.parkNanos(BEFORE_ROLLBACK.toNanos());
                connection.rollback();
                cluster.history.rolledBack(row, revision);
                timeline.add(Tally.ofRollback());
            }
        }
    }

    @Override
    public void close() {
        try (Connection last = connection) {
            connection = null;
        } catch (SQLException ignored) {
            // It was broken already.
        }
    }
}
