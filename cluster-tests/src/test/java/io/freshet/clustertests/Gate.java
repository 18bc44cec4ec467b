package io.freshet.clustertests;

import io.freshet.testing.Await;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Holds up work on a gated row inside the database, for as long as this object is in use. See {@code postgres.sql}. */
final class Gate implements AutoCloseable {
    private final Database database;
    private final Connection lockHolder;

    private Gate(Database database, int kind, Row row) throws SQLException {
        this.database = database;
        lockHolder = database.connect();
        try (Statement statement = lockHolder.createStatement()) {
            statement.execute("SELECT pg_advisory_lock(" + kind + ", " + row.id() + ")");
        }
    }

    /** Stalls one load, after it has read the row. */
    static Gate forLoad(Database database, Row row) throws SQLException {
        return new Gate(database, 1, row);
    }

    /** Stalls a write after its client has sent COMMIT. */
    static Gate forCommit(Database database, Row row) throws SQLException {
        return new Gate(database, 2, row);
    }

    void awaitArrival() {
        Await.until(
                "a transaction waits at the gate",
                () -> database.number("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted") > 0);
    }

    @Override
    public void close() throws SQLException {
        lockHolder.close();
    }
}
