package io.freshet.mysql;

import static java.util.stream.Collectors.toSet;

import io.freshet.FreshetException;
import io.freshet.database.JdbcClaims;
import io.freshet.log.OutboxRow;
import io.freshet.mysql.OutboxTable.Row;
import io.freshet.mysql.OutboxTable.Sighting;
import io.freshet.outbox.Backlog;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps its place by the rule that {@link Survey} explains, so a look costs only as much as the rows that are new.
 *
 * @param floor every row below this id that exists or ever will has been read, or is among the unread
 * @param unread rows that were there but not committed
 * @param read rows from the floor on that have been read
 */
record MySqlBacklog(OutboxTable table, long logId, long floor, List<Long> unread, Set<Long> read) implements Backlog {
    @Override
    public @Nullable Look look(int maxBytes) {
        int limit = maxBytes / JdbcClaims.ROW_BYTES + 1;
        OutboxTable.Span span = table.span(logId);
        long from = Math.max(floor, span.firstId());
        long below = Math.max(from, span.tick() - Survey.LATE);
        List<Sighting> there = new ArrayList<>(table.survey(logId, from, below, limit));
        // Before the read, which would step over all of a huge open transaction's rows.
        if (there.size() == limit) {
            return null;
        }
        String named = OutboxTable.ids(unread.stream());
        there.addAll(table.survey(logId, named));
        List<Row> rows = table.read(logId, null, new Window(from, named, List.of(), from), Set.of(), limit);
        if (rows == null || rows.size() == limit) {
            return null;
        }
        Set<Long> committed = rows.stream().map(Row::id).collect(toSet());
        List<Long> left = there.stream()
                .map(Sighting::id)
                .filter(id -> !committed.contains(id))
                .toList();
        if (left.size() > Survey.MAX_NAMED) {
            return null;
        }
        committed.removeIf(id -> id < below);
        Backlog rest = new MySqlBacklog(table, logId, below, left, committed);
        List<Row> added = rows.stream().filter(row -> !read.contains(row.id())).toList();
        if (added.stream().mapToLong(Row::bytes).sum() > maxBytes) {
            return new Look(null, rest);
        }
        List<OutboxRow> whole = table.withKeys(added);
        if (whole == null) {
            throw new FreshetException("A row has gone or moved since it was read");
        }
        return new Look(whole, rest);
    }
}
