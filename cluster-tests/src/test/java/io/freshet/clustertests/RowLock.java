package io.freshet.clustertests;

import java.sql.Connection;
import java.sql.SQLException;

/** Keeps every write to a row waiting until closed. */
final class RowLock implements AutoCloseable {
    private final Connection holder;

    RowLock(Database database, Row row) {
        try {
            holder = database.connect();
            holder.setAutoCommit(false);
            holder.createStatement()
                    .execute("SELECT id FROM " + row.cache() + " WHERE id = " + row.id() + " FOR UPDATE");
        } catch (SQLException e) {
            throw new IllegalStateException("Could not lock " + row, e);
        }
    }

    @Override
    public void close() {
        try {
            holder.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
