package io.freshet.clustertests;

import io.freshet.Version;
import io.freshet.clustertests.report.Timeline;
import io.freshet.testing.Await;
import io.freshet.testing.services.NodeService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/**
 * The load under which faults happen. Each node is asked for each row a few times a second, but most rows are written
 * only about once a minute, so no later write covers up a lost invalidation. A few hot rows provide the races.
 *
 * <p>Only the test's thread calls this.
 */
final class Workload implements AutoCloseable {
    static final int USUAL_WRITES_PER_SECOND = 20;

    private static final int BATCH = 250;
    private static final Duration BATCH_PERIOD = Duration.ofMillis(60);
    private static final Duration SQL_PERIOD = Duration.ofMillis(125);
    private static final Duration STRONG_PERIOD = Duration.ofSeconds(1);
    private static final int WRITERS_PER_NODE = 2;
    private static final int HOT_ROWS = 3;

    private final Cluster cluster;
    private final Traffic traffic;
    private final Faults faults;
    private final SqlWriter sql;
    private final Set<Row> beingWritten = ConcurrentHashMap.newKeySet();
    private final List<Loop> readers = new ArrayList<>();
    private final List<Loop> writers = new ArrayList<>();

    Workload(Cluster cluster, Traffic traffic, Timeline timeline, Faults faults) {
        this.cluster = cluster;
        this.traffic = traffic;
        this.faults = faults;
        sql = new SqlWriter(cluster, traffic, timeline);
    }

    void startReading() {
        cluster.nodes.forEach(node -> readers.add(loop(BATCH_PERIOD, () -> traffic.readAll(node, anyBatch()))));
    }

    /** The rate is of the ordinary writes through nodes. Plain SQL and strong writes come on top. */
    void writeAt(int perSecond) {
        stopWriting();
        Duration period = Duration.ofSeconds((long) WRITERS_PER_NODE * cluster.nodes.size())
                .dividedBy(perSecond);
        for (NodeService node : cluster.nodes) {
            for (int i = 0; i < WRITERS_PER_NODE; i++) {
                writers.add(loop(period, () -> withFreeRow(anyCache(), row -> writeAndReadBack(node, row))));
            }
        }
        writers.add(loop(SQL_PERIOD, () -> withFreeRow(Row.CAPTURED, row -> sql.write(row, !oneIn(5)))));
        writers.add(loop(STRONG_PERIOD, () -> withFreeRow(anyCache(), this::writeStronglyAndReadBack)));
    }

    void stopWriting() {
        Loop.closeAll(writers);
    }

    private void writeAndReadBack(NodeService node, Row row) {
        if (row.cache().equals(Row.PLAIN) && oneIn(20)) {
            traffic.writeDoomed(node, row);
            traffic.read(node, row);
            return;
        }
        Version version = traffic.write(node, row);
        if (oneIn(3)) {
            traffic.read(node, row);
        } else if (oneIn(2)) {
            traffic.read(anyNodeUp(), row, version);
        }
    }

    private void writeStronglyAndReadBack(Row row) {
        traffic.writeStrongly(anyNodeUp(), row);
        cluster.nodes.stream().filter(faults::isUp).forEach(node -> traffic.read(node, row));
    }

    /** Reads every row until all come from the node's L1, and returns what the first pass gave. */
    Map<Row, Long> readUntilCached(NodeService node) {
        Map<Row, Long> served = new HashMap<>();
        for (List<Row> rows : cluster.stock.values()) {
            for (int from = 0; from < rows.size(); from += BATCH) {
                List<Row> batch = rows.subList(from, Math.min(from + BATCH, rows.size()));
                Await.until(node + " serves a batch from L1", () -> {
                    Traffic.Batch read = traffic.readAll(node, batch);
                    read.revisions().forEach(served::putIfAbsent);
                    return read.farthestSource().equals("l1");
                });
            }
        }
        return served;
    }

    private List<Row> anyBatch() {
        List<Row> rows = cluster.stock.get(anyCache());
        List<Row> batch = new ArrayList<>(rows.subList(0, HOT_ROWS));
        int cold = rows.size() - HOT_ROWS;
        for (int i = random().nextInt(cold); batch.size() < BATCH; i++) {
            batch.add(rows.get(HOT_ROWS + i % cold));
        }
        return batch;
    }

    private void withFreeRow(String cache, Consumer<Row> write) {
        List<Row> rows = cluster.stock.get(cache);
        Row row;
        do {
            row = rows.get(random().nextInt(oneIn(4) ? HOT_ROWS : rows.size()));
        } while (!beingWritten.add(row));
        try {
            write.accept(row);
        } finally {
            beingWritten.remove(row);
        }
    }

    /** Else one frozen node would hold up the writers of all. */
    private NodeService anyNodeUp() {
        List<NodeService> up = cluster.nodes.stream().filter(faults::isUp).toList();
        return up.get(random().nextInt(up.size()));
    }

    private static String anyCache() {
        return oneIn(5) ? Row.CAPTURED : Row.PLAIN;
    }

    private static boolean oneIn(int cases) {
        return random().nextInt(cases) == 0;
    }

    private static Random random() {
        return ThreadLocalRandom.current();
    }

    private Loop loop(Duration period, Runnable requests) {
        return traffic.pace.loop(period, () -> Traffic.attempt(requests));
    }

    @Override
    public void close() {
        try (sql) {
            stopWriting();
        } finally {
            Loop.closeAll(readers);
        }
    }
}
