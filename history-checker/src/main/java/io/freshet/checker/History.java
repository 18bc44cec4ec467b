package io.freshet.checker;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Judges the values that clients read. A row's only value is a revision, which this class hands out. The database must
 * refuse to lower a row's revision, so that a write whose client has given up cannot overtake a later one.
 *
 * <p>Each read is judged as it ends and then dropped, so memory depends on the rows and the rate of writes alone.
 *
 * <p>Thread-safe: every method takes the monitor.
 *
 * @param <K> names a row
 */
public final class History<K> {
    /** What every row holds before its first write. */
    public static final long FIRST_REVISION = 1;

    /** For how long a replaced revision is remembered. No request may take as long. */
    static final Duration MEMORY = Duration.ofMinutes(2);

    private final long bound;
    private final Violations violations;
    private final Map<K, RowHistory> rows = new HashMap<>();
    private final Map<String, NavigableMap<Long, String>> appliedByNode = new HashMap<>();

    public History(Duration bound, Violations violations) {
        this.bound = bound.toNanos();
        this.violations = violations;
    }

    /** Returns the revision to write. The outcome stays unknown unless it is reported, or shows later. */
    public synchronized long beginWrite(K row) {
        return of(row).begin();
    }

    /** The revision of the write that began last. */
    public synchronized long lastRevision(K row) {
        return of(row).lastRevision();
    }

    /** This also settles the unknown outcomes before it, by the revision that it replaced. */
    public synchronized void committed(K row, long revision, Receipt receipt) {
        of(row).committed(revision, receipt);
        of(row).forgetThoseReplacedBefore(receipt.at() - MEMORY.toNanos());
    }

    public synchronized void rolledBack(K row, long revision) {
        of(row).rolledBack(revision);
    }

    /**
     * A restore is a write of the backup's revisions, which replaces the ones that it loses. Call this while no write
     * is under way, and {@link #stored} once the database is back.
     */
    public synchronized void beginRestore(Map<K, Long> backup) {
        backup.forEach((row, revision) -> of(row).beginRestore(revision));
    }

    /** What the database itself held while no write was under way. */
    public synchronized void stored(Map<K, Long> revisions, long at) {
        revisions.forEach((row, revision) -> of(row).stored(revision, at));
    }

    /** The node said that it had applied this version. */
    public synchronized void applied(String node, String version, long at) {
        NavigableMap<Long, String> reports = appliedBy(node);
        reports.put(at, version);
        reports.headMap(at - MEMORY.toNanos()).clear();
    }

    /** Returns the staleness of its stalest row: for how long that had been replaced when the read began. */
    public synchronized long read(Read<K> read) {
        Map.Entry<Long, String> report = appliedBy(read.node()).lowerEntry(read.began());
        String applied = report == null ? null : report.getValue();
        long worst = 0;
        for (Map.Entry<K, Long> row : read.revisions().entrySet()) {
            worst = Math.max(worst, of(row.getKey()).judge(read, row.getValue(), applied));
        }
        return worst;
    }

    /** Writes have ended and the node has caught up with the log, so it must serve just what is stored. */
    public synchronized void settled(String node, Map<K, Long> served, Map<K, Long> stored) {
        stored.forEach((row, revision) -> {
            if (!revision.equals(served.get(row))) {
                violations.add(
                        Promise.NO_LOST_INVALIDATION,
                        "%s: %s still serves revision %d, not %d".formatted(row, node, served.get(row), revision));
            }
        });
    }

    /** The node's reads that began so long after the row's last write that any older revision is a violation. */
    public synchronized int readsPastTheBound(String node, K row) {
        return of(row).readsPastTheBound(node);
    }

    synchronized int rememberedWrites() {
        return rows.values().stream().mapToInt(RowHistory::size).sum();
    }

    private RowHistory of(K row) {
        return rows.computeIfAbsent(row, first -> new RowHistory(row, bound, violations));
    }

    private NavigableMap<Long, String> appliedBy(String node) {
        return appliedByNode.computeIfAbsent(node, first -> new TreeMap<>());
    }
}
