package io.freshet.clustertests.report;

/**
 * What happened in some span of time. Times are in nanoseconds.
 *
 * @param reads answered requests, of one key or many
 * @param keys the keys in them, each of which the checker judged
 * @param metered the keys that the nodes' meters counted
 * @param loaded those of them that came from the database
 */
public record Tally(
        long reads,
        long keys,
        long staleness,
        long slowestRead,
        long commits,
        long rollbacks,
        long failures,
        long metered,
        long loaded,
        boolean degraded) {
    static final Tally NOTHING = ofHealth(false);

    public static Tally ofRead(int keys, long staleness, long time) {
        return new Tally(1, keys, staleness, time, 0, 0, 0, 0, 0, false);
    }

    public static Tally ofCommit() {
        return new Tally(0, 0, 0, 0, 1, 0, 0, 0, 0, false);
    }

    public static Tally ofRollback() {
        return new Tally(0, 0, 0, 0, 0, 1, 0, 0, 0, false);
    }

    public static Tally ofFailure() {
        return new Tally(0, 0, 0, 0, 0, 0, 1, 0, 0, false);
    }

    public static Tally ofSources(long metered, long loaded) {
        return new Tally(0, 0, 0, 0, 0, 0, 0, metered, loaded, false);
    }

    public static Tally ofHealth(boolean degraded) {
        return new Tally(0, 0, 0, 0, 0, 0, 0, 0, 0, degraded);
    }

    Tally plus(Tally other) {
        return new Tally(
                reads + other.reads,
                keys + other.keys,
                Math.max(staleness, other.staleness),
                Math.max(slowestRead, other.slowestRead),
                commits + other.commits,
                rollbacks + other.rollbacks,
                failures + other.failures,
                metered + other.metered,
                loaded + other.loaded,
                degraded || other.degraded);
    }

    /** The percentage of keys that L1 or Redis answered, or NaN if there were none. */
    public double hitRate() {
        return 100.0 * (metered - loaded) / metered;
    }
}
