package io.freshet.clustertests;

import static java.util.stream.Collectors.joining;

import io.freshet.Version;
import io.freshet.runtime.Resources;
import io.freshet.testing.DatabaseServer;
import io.freshet.testing.Servers;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The cluster's database, as its owner sees it. Thread-safe. */
final class Database {
    /** The system property that names the server: {@code postgres} or {@code mariadb}. */
    static final String CHOICE = "freshet.faults.database";

    final DatabaseServer server;

    private final String name;
    private final AtomicInteger ids = new AtomicInteger();

    Database(Servers servers) {
        server = isPostgres() ? servers.postgres() : servers.mysql();
        name = server.createDatabase();
        if (isPostgres()) {
            execute(Resources.text(Database.class, "/postgres.sql")
                    .replace(":password", "'" + server.password() + "'")
                    .replace(":database", name));
        } else {
            List.of(Row.PLAIN, Row.CAPTURED)
                    .forEach(table -> execute(
                            Resources.text(Database.class, "/mariadb.sql").replace(":table", table)));
        }
    }

    static boolean isPostgres() {
        return System.getProperty(CHOICE, "postgres").equals("postgres");
    }

    String name() {
        return name;
    }

    String serviceUser() {
        return isPostgres() ? "service" : server.username();
    }

    /** Adds a row that no cache has seen. */
    Row insert(String table) {
        return insert(table, 1).get(0);
    }

    List<Row> insert(String table, int count) {
        List<Row> rows = Stream.generate(() -> new Row(table, ids.incrementAndGet()))
                .limit(count)
                .toList();
        execute(rows.stream()
                .map(row -> "(%d, 0, %d)".formatted(row.id(), Row.FIRST_REVISION))
                .collect(joining(", ", "INSERT INTO " + table + " VALUES ", "")));
        return rows;
    }

    long revision(Row row) {
        return number("SELECT revision FROM " + row.cache() + " WHERE id = " + row.id());
    }

    Map<Row, Long> revisions(Collection<Row> rows) {
        String everything = rows.stream()
                .map(Row::cache)
                .distinct()
                .map(table -> "SELECT '" + table + "', id, revision FROM " + table)
                .collect(joining(" UNION ALL "));
        return query(everything, result -> {
            Map<Row, Long> revisions = new HashMap<>();
            do {
                revisions.put(new Row(result.getString(1), result.getInt(2)), result.getLong(3));
            } while (result.next());
            revisions.keySet().retainAll(Set.copyOf(rows));
            return revisions;
        });
    }

    /** The round that is being made. */
    Version claimed() {
        return query(
                "SELECT log_id, claimed FROM " + table("counter"),
                result -> new Version(result.getLong(1), result.getLong(2)));
    }

    /** The last round that Kafka acknowledged. */
    long published() {
        return number("SELECT published FROM " + table("counter"));
    }

    long outboxRows() {
        return number("SELECT count(*) FROM " + table("outbox"));
    }

    /** Outbox rows for this row that no acknowledged round has carried. */
    long unpublishedInvalidations(Row row) {
        String query =
                isPostgres() ? """
                SELECT count(*) FROM freshet_log.outbox JOIN freshet_log.counter USING (namespace)
                WHERE cache = '%s' AND keys = '%s' AND NOT pg_visible_in_snapshot(xid, published_snapshot)
                """ : "SELECT count(*) FROM freshet_outbox WHERE cache = '%s' AND key_lines = '%s'";
        return number(query.formatted(row.cache(), row.key()));
    }

    private static String table(String name) {
        return (isPostgres() ? "freshet_log." : "freshet_") + name;
    }

    void execute(String sql) {
        server.execute(name, sql);
    }

    long number(String query) {
        return query(query, result -> result.getLong(1));
    }

    private interface FromFirstRow<T> {
        T read(ResultSet result) throws SQLException;
    }

    private <T> T query(String query, FromFirstRow<T> reader) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            result.next();
            return reader.read(result);
        } catch (SQLException e) {
            throw new IllegalStateException(query, e);
        }
    }

    Connection connect() throws SQLException {
        return server.dataSource(name).getConnection();
    }
}
