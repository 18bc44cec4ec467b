package io.freshet.benchmarks;

import io.freshet.FreshetCache;
import io.freshet.Source;
import io.freshet.benchmarks.contenders.Application;
import io.freshet.feed.Capture;
import io.freshet.testing.Servers;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One {@code UPDATE} of a whole table, while a node reads that table's cache and another's. For one run. */
final class BulkUpdate {

    private static final int BYSTANDERS = 1000;
    private static final Table OTHER = new Table("others", BYSTANDERS + 1);
    private static final Duration READ_PAUSE = Duration.ofMillis(5);
    private static final Duration WRITE_PAUSE = Duration.ofMillis(100);

    /** No row has this key, so only a clear removes it. */
    private static final long CANARY = -1;

    private static final String[] PUBLISHER = {"-Xmx256m", "-XX:+ExitOnOutOfMemoryError", "-Xlog:gc"};
    private static final Pattern COLLECTION = Pattern.compile("(\\d+)M->(\\d+)M\\(");

    private final Stage stage;
    private final Table table;
    private final FreshetCache<Long, String> cache;
    private final List<WatchedRow> updated;
    private final WatchedRow other;

    private volatile boolean over;
    private @Nullable Long clearedAt;
    private long lastLook;
    private long degradedNanos;

    private BulkUpdate(Stage stage, Table table) {
        this.stage = stage;
        this.table = table;
        cache = stage.cache(table);
        updated = LongStream.of(0, table.rows() / 2, table.rows() - 1)
                .mapToObj(id -> new WatchedRow(stage, table, id))
                .toList();
        other = new WatchedRow(stage, OTHER, BYSTANDERS);
    }

    static void print(Servers servers, Database database, List<Capture> captures, int rows) {
        Table table = new Table(Table.ITEMS, rows);
        System.out.printf(Locale.ROOT, """

                | UPDATE of %,d rows | Committed in, s | Ratio | Cleared after, s | Stalest read, ms | Degraded, s \
                | Other cache: stalest read, ms | Entries kept | Publisher's peak heap, MB | After a collection |
                | --- | --- | --- | --- | --- | --- | --- | --- | --- | --- |
                """, rows);
        double baseline;
        try (Stage stage = new Stage(servers, database, Capture.NONE, List.of(table))) {
            baseline = secondsToUpdate(stage, table);
            System.out.printf(Locale.ROOT, "| %s | %.1f | | | | | | | | |%n", stage.label, baseline);
        }
        for (Capture capture : captures) {
            try (Stage stage = new Stage(servers, database, capture, List.of(table, OTHER), PUBLISHER)) {
                new BulkUpdate(stage, table).print(baseline);
            }
        }
    }

    private static double secondsToUpdate(Stage stage, Table table) {
        try (SqlWriter writer = new SqlWriter(stage, table)) {
            long began = System.nanoTime();
            writer.update(0, table.rows());
            return (System.nanoTime() - began) / 1e9;
        }
    }

    private void print(double baseline) {
        Application.preload(stage.cache(OTHER), BYSTANDERS, Long::valueOf);
        cache.get(CANARY, key -> Application.VALUE);
        lastLook = System.nanoTime();
        look();
        double seconds;
        long committedAt;
        try (SqlWriter writer = new SqlWriter(stage, OTHER)) {
            CompletableFuture<Void> reading = repeat(READ_PAUSE, this::look);
            CompletableFuture<Void> writing = repeat(WRITE_PAUSE, () -> {
                writer.update(BYSTANDERS);
                other.written();
            });
            try {
                seconds = secondsToUpdate(stage, table);
                committedAt = System.nanoTime();
                updated.forEach(WatchedRow::written);
                stage.catchUp();
                // Only a read past the bound can break it.
                for (long end = System.nanoTime() + 2 * WatchedRow.BOUND.toNanos(); System.nanoTime() < end; ) {
                    stage.catchUp();
                }
            } finally {
                over = true;
                reading.join();
                writing.join();
            }
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %.1f | %.2f | %s | %d | %.1f | %d | %,d of %,d | %d | %d |%n",
                stage.label,
                seconds,
                seconds / baseline,
                clearedAt == null ? "not cleared" : String.format(Locale.ROOT, "%.2f", (clearedAt - committedAt) / 1e9),
                updated.stream().mapToLong(WatchedRow::stalestNanos).max().orElseThrow() / 1_000_000,
                degradedNanos / 1e9,
                other.stalestNanos() / 1_000_000,
                bystandersInL1(),
                BYSTANDERS,
                mostMegabytes(1),
                mostMegabytes(2));
    }

    private CompletableFuture<Void> repeat(Duration pause, Runnable step) {
        return Benchmarks.onOwnThread(() -> {
            while (!over) {
                step.run();
                LockSupport.parkNanos(pause.toNanos());
            }
        });
    }

    private void look() {
        updated.forEach(WatchedRow::read);
        other.read();
        long now = System.nanoTime();
        if (isDegraded()) {
            degradedNanos += now - lastLook;
        } else if (clearedAt == null && cache.get(CANARY) == null && !isDegraded()) {
            // A degraded node withholds the canary although it has it.
            clearedAt = now;
        }
        lastLook = now;
    }

    private boolean isDegraded() {
        return stage.node.freshness().degraded();
    }

    private long bystandersInL1() {
        FreshetCache<Long, String> others = stage.cache(OTHER);
        return LongStream.range(0, BYSTANDERS)
                .filter(id -> others.read(id, key -> Application.VALUE, null).source() == Source.L1)
                .count();
    }

    /** From the publisher's log of collections: group 1 is before each, and group 2 after. */
    private int mostMegabytes(int group) {
        return COLLECTION
                .matcher(stage.publisher.output())
                .results()
                .mapToInt(collection -> Integer.parseInt(collection.group(group)))
                .max()
                .orElseThrow();
    }
}
