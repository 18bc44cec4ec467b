package io.freshet.clustertests;

import io.freshet.Version;
import io.freshet.checker.Availability;
import io.freshet.checker.Availability.Failure;
import io.freshet.checker.History;
import io.freshet.checker.Read;
import io.freshet.checker.Receipt;
import io.freshet.clustertests.report.Tally;
import io.freshet.clustertests.report.Timeline;
import io.freshet.testing.Await;
import io.freshet.testing.services.Answer;
import io.freshet.testing.services.NodeService;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Clients whose every request goes to the checker and onto a timeline: a test's own, readers of the watched rows, and a
 * steady writer.
 *
 * <p>Any thread may read and write, but each row has one writer at a time. Only the test's thread starts and stops
 * readers and the writer.
 */
final class Traffic implements AutoCloseable {
    record Seen(long revision, String source) {}

    record Batch(Map<Row, Long> revisions, String farthestSource) {}

    private static final Duration READ_PERIOD = Duration.ofMillis(70);
    private static final Duration WRITE_PERIOD = Duration.ofMillis(100);
    private static final int ENOUGH_READS = 10;
    private static final Pattern ROW = Pattern.compile("\"(\\d+)\":\\{[^}]*\"revision\":(-?\\d+)}");

    final Pace pace = new Pace();

    private final History<Row> history;
    private final Availability availability;
    private final Timeline timeline;
    private final List<Row> watched = new CopyOnWriteArrayList<>();
    private final Map<NodeService, Loop> readers = new LinkedHashMap<>();
    private final List<Loop> writers = new ArrayList<>();
    private final ReadWriteLock writing = new ReentrantReadWriteLock(true);

    Traffic(Cluster cluster, Timeline timeline) {
        history = cluster.history;
        availability = cluster.availability;
        this.timeline = timeline;
    }

    Seen read(NodeService node, Row row) {
        return readOne(node, row, null, () -> node.read(row.cache(), row.key()));
    }

    Seen read(NodeService node, Row row, Version atLeast) {
        return readOne(node, row, atLeast.toString(), () -> node.read(row.cache(), row.key(), atLeast.toString()));
    }

    private Seen readOne(NodeService node, Row row, String minVersion, Supplier<Answer> request) {
        long began = System.nanoTime();
        Answer answer = succeeding(node, "read of " + row, request);
        long revision = Row.revisionIn(answer);
        judge(new Read<>(node.toString(), began, System.nanoTime(), minVersion, Map.of(row, revision)));
        return new Seen(revision, answer.source());
    }

    /** The rows are of one cache, and distinct. */
    Batch readAll(NodeService node, List<Row> rows) {
        String cache = rows.get(0).cache();
        List<String> keys = rows.stream().map(Row::key).toList();
        long began = System.nanoTime();
        Answer answer = succeeding(node, "read of a batch", () -> node.readAll(cache, keys));
        long ended = System.nanoTime();
        Map<Row, Long> revisions = new HashMap<>();
        for (Matcher row = ROW.matcher(answer.body()); row.find(); ) {
            revisions.put(new Row(cache, Integer.parseInt(row.group(1))), Long.parseLong(row.group(2)));
        }
        if (revisions.size() != rows.size() || !revisions.keySet().containsAll(rows)) {
            throw failed(node, began, answer.status(), "a batch came back with other rows than were asked for");
        }
        judge(new Read<>(node.toString(), began, ended, null, revisions));
        return new Batch(revisions, answer.source());
    }

    private void judge(Read<Row> read) {
        timeline.add(Tally.ofRead(read.revisions().size(), history.read(read), read.ended() - read.began()));
    }

    /** Writes the row's next revision. */
    Version write(NodeService node, Row row) {
        return write(node, row, false);
    }

    Version writeStrongly(NodeService node, Row row) {
        return write(node, row, true);
    }

    /** A failure leaves the outcome unknown. */
    private Version write(NodeService node, Row row, boolean strong) {
        return asWriter(() -> {
            long revision = history.beginWrite(row);
            String json = Row.json(revision);
            Answer answer = succeeding(
                    node,
                    "write of " + row,
                    () -> strong
                            ? node.patchStrongly(row.cache(), row.key(), json)
                            : node.patch(row.cache(), row.key(), json));
            long replaced = Long.parseLong(answer.member("replaced"));
            committed(
                    row, revision, new Receipt(System.nanoTime(), replaced, node.toString(), answer.version(), strong));
            return Version.parse(answer.version());
        });
    }

    void committed(Row row, long revision, Receipt receipt) {
        history.committed(row, revision, receipt);
        timeline.add(Tally.ofCommit());
    }

    /** The database carries this write out and then refuses it. To the checker, nobody wrote its revision. */
    void writeDoomed(NodeService node, Row row) {
        answered(node, "doomed write of " + row, 422, () -> node.patch(row.cache(), row.key(), Row.json(-1)));
        timeline.add(Tally.ofRollback());
    }

    <T> T asWriter(Supplier<T> write) {
        return holding(writing.readLock(), write);
    }

    /** Waits for the writes under way, and holds back all others. */
    <T> T withoutWrites(Supplier<T> step) {
        return holding(writing.writeLock(), step);
    }

    private static <T> T holding(Lock lock, Supplier<T> step) {
        lock.lock();
        try {
            return step.get();
        } finally {
            lock.unlock();
        }
    }

    long lastRevision(Row row) {
        return history.lastRevision(row);
    }

    private Answer succeeding(NodeService node, String description, Supplier<Answer> request) {
        return answered(node, description, 200, request);
    }

    private Answer answered(NodeService node, String description, int expectedStatus, Supplier<Answer> request) {
        long began = System.nanoTime();
        Answer answer;
        try {
            answer = request.get();
        } catch (UncheckedIOException e) {
            throw failed(node, began, Failure.NO_ANSWER, description + ": " + e.getMessage());
        }
        if (answer.status() != expectedStatus) {
            throw failed(node, began, answer.status(), description + ": " + answer);
        }
        return answer;
    }

    RuntimeException failed(Object client, long began, int status, String description) {
        availability.failed(new Failure(client.toString(), began, System.nanoTime(), status, description));
        timeline.add(Tally.ofFailure());
        return new RecordedFailure(client + ", " + description);
    }

    /** Returns false if the request fails, which the checker then judges. */
    static boolean attempt(Runnable request) {
        try {
            request.run();
            return true;
        } catch (RecordedFailure e) {
            return false;
        }
    }

    void watch(Row row) {
        watched.add(row);
    }

    List<Row> watched() {
        return watched;
    }

    void startReading(NodeService node) {
        readers.computeIfAbsent(
                node, same -> pace.loop(READ_PERIOD, () -> watched.forEach(row -> attempt(() -> read(node, row)))));
    }

    void stopReading(NodeService node) {
        readers.remove(node).close();
    }

    void startWriting(NodeService node, Row row) {
        writers.add(pace.loop(WRITE_PERIOD, () -> attempt(() -> write(node, row))));
    }

    void stopWriting() {
        Loop.closeAll(writers);
    }

    /** Returns once each reader has had several answers for this row that a stale value would turn into violations. */
    void awaitReadsPastTheBound(Row row) {
        readers.keySet().forEach(node -> awaitReadsPastTheBound(node, row));
    }

    void awaitReadsPastTheBound(NodeService node, Row row) {
        Await.until(
                node + " has answered reads of " + row + " past the bound",
                () -> history.readsPastTheBound(node.toString(), row) >= ENOUGH_READS);
    }

    @Override
    public void close() {
        stopWriting();
        Loop.closeAll(readers.values());
    }

    private static final class RecordedFailure extends IllegalStateException {
        RecordedFailure(String description) {
            super(description);
        }
    }
}
