package io.freshet.clustertests;

import io.freshet.Version;
import io.freshet.testing.Await;
import io.freshet.testing.services.Answer;
import io.freshet.testing.services.NodeService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * Clients whose every request goes into a history: a test's own, readers of the watched rows, and a steady writer.
 *
 * <p>Any thread may read and write, but each row has one writer at a time, so that its revisions commit in order. Only
 * the test's thread starts and stops readers and the writer.
 */
final class Traffic implements AutoCloseable {
    private static final Duration READ_PAUSE = Duration.ofMillis(20);
    private static final Duration WRITE_PAUSE = Duration.ofMillis(100);
    private static final int ENOUGH_READS = 10;

    private final History history;
    private final List<Row> watched = new CopyOnWriteArrayList<>();
    private final Map<Row, Long> revisions = new ConcurrentHashMap<>();
    private final Map<NodeService, Loop> readers = new LinkedHashMap<>();
    private final List<Loop> writers = new ArrayList<>();

    Traffic(History history) {
        this.history = history;
    }

    History.Read read(NodeService node, Row row) {
        return recordRead(node, row, () -> node.read(row.cache(), row.key()));
    }

    History.Read read(NodeService node, Row row, Version atLeast) {
        return recordRead(node, row, () -> node.read(row.cache(), row.key(), atLeast.toString()));
    }

    private History.Read recordRead(NodeService node, Row row, Supplier<Answer> request) {
        long began = System.nanoTime();
        return recordingFailure("read of " + row + " on " + node, () -> {
            Answer answer = request.get();
            History.Read read = new History.Read(node.toString(), row, began, Row.revisionIn(answer), answer.source());
            history.read(read);
            return read;
        });
    }

    /** Writes the row's next revision. */
    Version write(NodeService node, Row row) {
        long revision = nextRevision(row);
        return recordingFailure("write of " + row + " on " + node, () -> {
            Answer answer = node.patch(row.cache(), row.key(), Row.json(revision));
            history.wrote(row, Row.revisionIn(answer), System.nanoTime());
            return Version.parse(answer.version());
        });
    }

    long nextRevision(Row row) {
        return revisions.merge(row, Row.FIRST_REVISION + 1, (last, unused) -> last + 1);
    }

    long lastRevision(Row row) {
        return revisions.getOrDefault(row, Row.FIRST_REVISION);
    }

    private <T> T recordingFailure(String description, Supplier<T> request) {
        long began = System.nanoTime();
        try {
            return request.get();
        } catch (RuntimeException e) {
            history.failed(description, began, System.nanoTime(), e.toString());
            throw new RecordedFailure(description, e);
        }
    }

    void watch(Row row) {
        watched.add(row);
    }

    void startReading(NodeService node) {
        readers.computeIfAbsent(
                node, same -> new Loop(READ_PAUSE, () -> watched.forEach(row -> carryOn(() -> read(node, row)))));
    }

    void stopReading(NodeService node) {
        readers.remove(node).close();
    }

    void startWriting(NodeService node, Row row) {
        writers.add(new Loop(WRITE_PAUSE, () -> carryOn(() -> write(node, row))));
    }

    void stopWriting() {
        writers.forEach(Loop::close);
        writers.clear();
    }

    /** Returns once each reader has had several answers for this row that a stale value would turn into violations. */
    void awaitReadsPastTheBound(Row row) {
        for (NodeService node : readers.keySet()) {
            Await.until(
                    node + " has answered reads of " + row + " past the bound",
                    () -> history.readsPastTheBound(node.toString(), row) >= ENOUGH_READS);
        }
    }

    private static void carryOn(Runnable request) {
        try {
            request.run();
        } catch (RecordedFailure ignored) {
            // The history judges it.
        }
    }

    @Override
    public void close() {
        stopWriting();
        List.copyOf(readers.keySet()).forEach(this::stopReading);
    }

    private static final class RecordedFailure extends IllegalStateException {
        RecordedFailure(String request, RuntimeException cause) {
            super("The " + request + " failed", cause);
        }
    }
}
