package io.freshet.simulation;

import io.freshet.simulation.Violation.Promise;

/**
 * What the promises ask of one read. All are times, taken as it began.
 *
 * @param applied the snapshot of the last round that its node had applied
 * @param own by row, the commit of the last write through its node, or of one whose version it was handed
 * @param strong by row, the commit of the last strong write that had returned
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Expectation(long began, long applied, long[] own, long[] strong) {

    /** Returns the promise that this answer breaks, or null. A stale answer may be older by its cache's allowance. */
    Promise judge(History history, int row, long value, long bound, long allowance) {
        History.Span span = history.latest(row, value);
        if (span == null) {
            return Promise.ONLY_COMMITTED_DATA;
        }
        if (span.replacedAt < began - bound - allowance) {
            return Promise.BOUNDED_STALENESS;
        }
        if (span.replacedAt <= own[row]) {
            return Promise.READ_YOUR_WRITES;
        }
        if (span.announcedAt < applied) {
            return Promise.NO_RESURRECTION;
        }
        return allowance == 0 && span.replacedAt <= strong[row] ? Promise.STRONG_WRITES : null;
    }
}
