package io.freshet.clustertests;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What clients saw, and the judge of it. Times are {@link System#nanoTime} of this JVM. A write counts from when it was
 * known to have committed and a read from before it was sent, so a correct cluster is never accused.
 *
 * <p>Thread-safe: every method takes the monitor.
 */
final class History {
    record Read(String node, Row row, long began, long revision, String source) {}

    private record Write(long revision, long committedBy) {}

    private record Failure(String request, long began, long ended, String problem) {}

    private record Outage(long began, long ended) {
        boolean overlaps(Failure failure) {
            return failure.began <= ended && failure.ended >= began;
        }
    }

    private final long bound;
    private final List<Read> reads = new ArrayList<>();
    private final Map<Row, List<Write>> writes = new HashMap<>();
    private final List<Failure> failures = new ArrayList<>();
    private final List<Outage> databaseOutages = new ArrayList<>();

    History(Duration bound) {
        this.bound = bound.toNanos();
    }

    synchronized void read(Read read) {
        reads.add(read);
    }

    synchronized void wrote(Row row, long revision, long committedBy) {
        writes.computeIfAbsent(row, first -> new ArrayList<>()).add(new Write(revision, committedBy));
    }

    synchronized void failed(String request, long began, long ended, String problem) {
        failures.add(new Failure(request, began, ended, problem));
    }

    /** Excuses the failures of requests that were under way in this time, and never a stale answer. */
    synchronized void databaseWasDown(long began, long ended) {
        databaseOutages.add(new Outage(began, ended));
    }

    synchronized List<String> violations() {
        Stream<String> stale = reads.stream()
                .filter(read -> staleness(read) > bound)
                .map(read -> read + " began " + NANOSECONDS.toMillis(staleness(read)) + " ms after it was replaced");
        Stream<String> failed = failures.stream()
                .filter(failure -> databaseOutages.stream().noneMatch(outage -> outage.overlaps(failure)))
                .map(Failure::toString);
        return Stream.concat(stale, failed).toList();
    }

    /** The node's reads that began so long after the row's last write that any older revision is a violation. */
    synchronized long readsPastTheBound(String node, Row row) {
        long written = writesOf(row).mapToLong(Write::committedBy).max().orElseThrow();
        return reads.stream()
                .filter(read -> read.node.equals(node) && read.row.equals(row) && read.began - written > bound)
                .count();
    }

    synchronized String summary() {
        long worst = reads.stream().mapToLong(this::staleness).max().orElse(0);
        return "%d reads, %d writes, %d failures, worst staleness %d ms"
                .formatted(
                        reads.size(),
                        writes.values().stream().mapToInt(List::size).sum(),
                        failures.size(),
                        NANOSECONDS.toMillis(worst));
    }

    /** For how long the revision had been replaced when the read began. */
    private long staleness(Read read) {
        return writesOf(read.row)
                .filter(write -> write.revision > read.revision)
                .mapToLong(write -> read.began - write.committedBy)
                .reduce(0, Math::max);
    }

    private Stream<Write> writesOf(Row row) {
        return writes.getOrDefault(row, List.of()).stream();
    }
}
