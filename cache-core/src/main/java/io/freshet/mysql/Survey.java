package io.freshet.mysql;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.freshet.mysql.OutboxTable.Sighting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Narrows what one log's rounds read, so that they walk over neither the deleted rows that a long snapshot keeps, nor
 * a huge transaction's rows. It also deletes the latter.
 *
 * <p>{@code freshet_append} takes a tick after its insert, and moves the row up unless that is within {@link #LATE} of
 * its id. So every row that stays more than that below a tick was in the table when the tick was taken, and a read at
 * READ UNCOMMITTED finds it. No clock is involved.
 *
 * <p>One thread calls {@link #step}, and any may call {@link #window}.
 */
final class Survey {

    /** The same as in the migration. */
    static final long LATE = 256;

    /** More would hardly fit into a record. */
    static final int MAX_NAMED = 20_000;

    /** Past this the floor stands still. */
    private static final int MAX_FLOODS = 64;

    private static final int BATCH = 10_000;

    final long logId;
    private final OutboxTable table;
    private final Reads reads;

    private List<Sighting> named = List.of();
    private volatile Window window = Window.EVERYTHING;

    Survey(OutboxTable table, Reads reads, long logId) {
        this.table = table;
        this.reads = reads;
        this.logId = logId;
    }

    Window window() {
        return window;
    }

    /** Does a bounded amount of work, and returns whether that was all. If it throws, the window is as it was. */
    boolean step() {
        List<Flood> floods = new ArrayList<>();
        List<Sighting> rows = new ArrayList<>(table.survey(logId, ids(named)));
        boolean deleted = false;
        for (Flood flood : window.floods()) {
            if (flood.mayHaveCommitted()) {
                deleted |= drain(flood, floods, rows);
            } else {
                floods.add(flood);
            }
        }
        long floor = window.floor();
        boolean behind = false;
        if (floods.size() < MAX_FLOODS) {
            long below = Math.max(floor, table.span(logId).tick() - LATE);
            List<Sighting> found = table.survey(logId, floor, below, MAX_NAMED);
            behind = found.size() == MAX_NAMED;
            floor = behind ? found.stream().mapToLong(Sighting::id).max().orElseThrow() + 1 : below;
            rows.addAll(found);
        }
        floods.forEach(flood -> rows.removeIf(flood::holds));
        while (rows.size() > MAX_NAMED && floods.size() < MAX_FLOODS) {
            Flood flood = largest(rows);
            rows.removeIf(flood::holds);
            floods.add(flood);
        }
        checkFirstRows(floods);
        named = rows;
        Stream<Long> firsts =
                floods.stream().filter(flood -> !flood.mayHaveCommitted()).map(flood -> flood.first);
        long firstId = Stream.concat(
                        floods.stream().map(flood -> flood.first), rows.stream().map(Sighting::id))
                .reduce(floor, Math::min);
        window = new Window(
                floor, OutboxTable.ids(Stream.concat(firsts, rows.stream().map(Sighting::id))), floods, firstId);
        return !behind && !deleted;
    }

    /** Deletes some of a flood, or names its last rows. Returns whether it deleted any. */
    private boolean drain(Flood flood, List<Flood> floods, List<Sighting> rows) {
        List<Sighting> head = table.survey(logId, flood, window.floor(), BATCH);
        String committed = table.committedAmong(ids(head));
        boolean deleting = !committed.equals(OutboxTable.NO_IDS) && reads.awaitRound();
        if (deleting) {
            table.delete(committed);
        }
        if (head.size() == BATCH) {
            floods.add(flood.from(firstId(head)));
        } else {
            // Floods of one cache may overlap.
            Set<Sighting> known = Set.copyOf(rows);
            head.stream().filter(row -> !known.contains(row)).forEach(rows::add);
        }
        return deleting;
    }

    /** After the other rows were seen: a first row that was rolled back before them says nothing of them. */
    private void checkFirstRows(List<Flood> floods) {
        Stream<Long> firsts =
                floods.stream().filter(flood -> !flood.mayHaveCommitted()).map(flood -> flood.first);
        Set<Long> there = table.survey(logId, OutboxTable.ids(firsts)).stream()
                .map(Sighting::id)
                .collect(toSet());
        floods.replaceAll(flood -> there.contains(flood.first) ? flood : flood.from(flood.first));
    }

    private static Flood largest(List<Sighting> rows) {
        List<Sighting> ofCache = mostCommon(rows, Sighting::cache);
        List<Sighting> ofStatement = mostCommon(ofCache, Sighting::origin);
        Sighting any = ofStatement.get(0);
        return 2 * ofStatement.size() > ofCache.size()
                ? new Flood(any.cache(), any.origin(), firstId(ofStatement))
                : new Flood(any.cache(), null, firstId(ofCache));
    }

    private static List<Sighting> mostCommon(List<Sighting> rows, Function<Sighting, Object> trait) {
        return Collections.max(rows.stream().collect(groupingBy(trait)).values(), comparingInt(List::size));
    }

    private static long firstId(List<Sighting> rows) {
        return rows.stream().mapToLong(Sighting::id).min().orElseThrow();
    }

    private static String ids(Collection<Sighting> rows) {
        return OutboxTable.ids(rows.stream().map(Sighting::id));
    }
}
