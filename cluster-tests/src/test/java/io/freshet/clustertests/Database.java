package io.freshet.clustertests;

import io.freshet.Version;
import io.freshet.runtime.Resources;
import io.freshet.testing.Postgres;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;

/** The cluster's database, as its owner sees it. Thread-safe. */
final class Database {
    static final String SERVICE_ROLE = "service";

    private final Postgres postgres;
    private final String name;
    private final AtomicInteger ids = new AtomicInteger();

    Database(Postgres postgres) {
        this.postgres = postgres;
        name = postgres.createDatabase();
        postgres.execute(
                name,
                Resources.text(Database.class, "/schema.sql")
                        .replace(":password", "'" + postgres.password() + "'")
                        .replace(":database", name));
    }

    String name() {
        return name;
    }

    /** Adds a row that no cache has seen. */
    Row insert(String table) {
        Row row = new Row(table, ids.incrementAndGet());
        postgres.execute(name, "INSERT INTO %s VALUES (%d, %d)".formatted(table, row.id(), Row.FIRST_REVISION));
        return row;
    }

    long revision(Row row) {
        return number("SELECT revision FROM " + row.cache() + " WHERE id = " + row.id());
    }

    /** The round that is being made. */
    Version claimed() {
        return Version.parse(text("SELECT lpad(to_hex(log_id), 16, '0') || '-' || claimed FROM freshet_log.counter"));
    }

    /** The last round that Kafka acknowledged. */
    long published() {
        return number("SELECT published FROM freshet_log.counter");
    }

    /** Outbox rows for this row that no acknowledged round has carried. */
    long unpublishedInvalidations(Row row) {
        return number("""
                SELECT count(*) FROM freshet_log.outbox JOIN freshet_log.counter USING (namespace)
                WHERE cache = '%s' AND keys = '%s' AND NOT pg_visible_in_snapshot(xid, published_snapshot)
                """.formatted(row.cache(), row.key()));
    }

    long number(String query) {
        return Long.parseLong(text(query));
    }

    private String text(String query) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            result.next();
            return result.getString(1);
        } catch (SQLException e) {
            throw new IllegalStateException(query, e);
        }
    }

    Connection connect() throws SQLException {
        return postgres.dataSource(name).getConnection();
    }
}
