package io.freshet.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.freshet.FreshetException;
import io.freshet.database.Statements;
import io.freshet.log.KeyLines;
import io.freshet.log.Namespace;
import io.freshet.log.OutboxRow;
import io.freshet.outbox.Claims.Claim;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Reads and deletes one namespace's outbox rows. Thread-safe. */
final class OutboxTable {

    static final String NO_IDS = "[]";

    /**
     * A committed row.
     *
     * @param bytes what it costs in a record
     * @param keys null for a clear, and where they are long
     */
    record Row(
            long id,
            String cache,
            long writeId,
            boolean provisional,
            long bytes,
            boolean clear,
            @Nullable String keys) {}

    /** A row that is there, committed or not. */
    record Sighting(long id, String cache, long origin) {}

    /** No row below the first id exists or ever will. The tick is a new one. */
    record Span(long firstId, long tick) {}

    private final String namespace;

    /** A new publisher must step over a backlog of any size. */
    private final Statements statements;

    OutboxTable(DataSource dataSource, Namespace namespace) {
        this.namespace = namespace.name();
        statements = new Statements(dataSource, Duration.ofMinutes(1));
    }

    static String ids(Stream<Long> ids) {
        return ids.map(String::valueOf).collect(joining(",", "[", "]"));
    }

    /** Returns null if the claim is lost. */
    @Nullable
    List<Row> read(Claim claim, Window window, Set<String> except, int limit) {
        return read(claim.logId(), claim.version(), window, except, limit);
    }

    /** Returns null if the log has ended, or the counter is not at a given version. */
    @Nullable
    List<Row> read(long logId, @Nullable Long claimed, Window window, Set<String> except, int limit) {
        List<Object> narrowing = new ArrayList<>();
        except.forEach(cache -> narrowing.add(cache.getBytes(UTF_8)));
        narrowing.add(limit);
        List<Object> parameters = new ArrayList<>(List.of(window.floor(), namespace));
        parameters.addAll(narrowing);
        boolean named = !window.ids().equals(NO_IDS);
        if (named) {
            parameters.add(window.ids());
            parameters.addAll(narrowing);
        }
        parameters.addAll(claimed == null ? List.of(namespace, logId) : List.of(namespace, logId, claimed));
        return statements.<@Nullable List<Row>>query(
                Sql.readOutbox(named, except.size(), claimed != null),
                result -> vouched(result, OutboxTable::row),
                parameters.toArray());
    }

    private static Row row(ResultSet result) throws SQLException {
        return new Row(
                result.getLong(1),
                result.getString(2),
                result.getLong(3),
                result.getBoolean(4),
                result.getLong(5),
                result.getBoolean(6),
                result.getString(7));
    }

    /** Returns null unless the counter's row is among them. */
    private static <T> @Nullable List<T> vouched(ResultSet result, Statements.Reader<T> reader) throws SQLException {
        List<T> rows = new ArrayList<>();
        boolean vouched = false;
        while (result.next()) {
            if (result.getString(2) == null) {
                vouched = true;
            } else {
                rows.add(reader.read(result));
            }
        }
        return vouched ? rows : null;
    }

    /** Returns null if a row has gone or moved. */
    @Nullable
    List<OutboxRow> withKeys(List<Row> rows) {
        Map<Long, String> longKeys = new HashMap<>();
        String lacking = ids(
                rows.stream().filter(row -> !row.clear() && row.keys() == null).map(Row::id));
        if (!lacking.equals(NO_IDS)) {
            statements
                    .list(Sql.READ_KEYS, row -> Map.entry(row.getLong(1), row.getString(2)), lacking)
                    .forEach(found -> longKeys.put(found.getKey(), found.getValue()));
        }
        List<OutboxRow> whole = new ArrayList<>();
        for (Row row : rows) {
            String keys = row.keys() == null ? longKeys.get(row.id()) : row.keys();
            if (keys == null && !row.clear()) {
                return null;
            }
            whole.add(new OutboxRow(
                    row.writeId(),
                    row.cache(),
                    keys == null ? null : KeyLines.split(keys),
                    row.clear() && row.provisional()));
        }
        return whole;
    }

    /** The rows must have been seen committed. */
    void delete(String ids) {
        if (!ids.equals(NO_IDS)) {
            statements.update(Sql.DELETE, ids);
        }
    }

    String committedAmong(String ids) {
        return ids(statements.list(Sql.COMMITTED, row -> row.getLong(1), ids).stream());
    }

    /** This and the surveys throw if the log has ended. */
    Span span(long logId) {
        List<Span> span =
                statements.list(Sql.READ_SPAN, row -> new Span(row.getLong(1), row.getLong(2)), namespace, logId);
        if (span.isEmpty()) {
            throw ended();
        }
        return span.get(0);
    }

    List<Sighting> survey(long logId, String ids) {
        return ids.equals(NO_IDS) ? List.of() : uncommitted(Sql.SURVEY_IDS, ids, namespace, logId);
    }

    /** The first rows in a range of ids. */
    List<Sighting> survey(long logId, long from, long below, int limit) {
        return uncommitted(Sql.SURVEY_RANGE, from, namespace, below, limit, namespace, logId);
    }

    List<Sighting> survey(long logId, Flood flood, long below, int limit) {
        byte[] cache = flood.cache.getBytes(UTF_8);
        return uncommitted(
                Sql.SURVEY_FLOOD, flood.first, namespace, below, cache, flood.origin, limit, namespace, logId);
    }

    private List<Sighting> uncommitted(String sql, @Nullable Object... parameters) {
        List<Sighting> rows = statements.<@Nullable List<Sighting>>onConnection(connection -> {
            try {
                statements.run(connection, Sql.READ_UNCOMMITTED, new Object[0], PreparedStatement::execute);
                return statements.<@Nullable List<Sighting>>run(connection, sql, parameters, statement -> {
                    try (ResultSet result = statement.executeQuery()) {
                        return vouched(result, row -> new Sighting(row.getLong(1), row.getString(2), row.getLong(3)));
                    }
                });
            } catch (Throwable e) {
                // The level may still be waiting for a statement, and that must not be a round's.
                statements.mend(connection, Sql.READ_COMMITTED);
                throw e;
            }
        });
        if (rows == null) {
            throw ended();
        }
        return rows;
    }

    private static FreshetException ended() {
        return new FreshetException("The log has ended");
    }
}
