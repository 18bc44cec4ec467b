package io.freshet.setup;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The body of a transaction. It commits by returning, and rolls back by throwing. */
@FunctionalInterface
public interface JdbcWork<T extends @Nullable Object> {
    T run(Connection connection) throws SQLException;
}
