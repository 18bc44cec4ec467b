package io.freshet.node;

/**
 * What a copy of one key must satisfy for a reader who arrived at one moment.
 *
 * @param lastInvalidated the least {@code asOf} of a load from before the reader's arrival; the node may be short of it
 * @param pendingUntil the load must have begun after this, the end of the node's own last commit of the key
 * @param freshAsOf the node's, from before the rest was read
 * @param notBefore the answer must reflect every write before this
 */
record Demand(LogView view, long lastInvalidated, long pendingUntil, long freshAsOf, long notBefore, long arrivedAt) {

    Demand withNotBefore(long other) {
        return new Demand(view, lastInvalidated, pendingUntil, freshAsOf, other, arrivedAt);
    }

    Demand withLastInvalidated(long other) {
        return new Demand(view, other, pendingUntil, freshAsOf, notBefore, arrivedAt);
    }

    /** For a copy whose data was read no earlier than {@code loadedAsOf}. */
    boolean accepts(Stamp stamp, long loadedAsOf) {
        return stamp.view == view
                && (stamp.asOf >= lastInvalidated || stamp.started > arrivedAt)
                && stamp.started > pendingUntil
                && Math.max(freshAsOf, loadedAsOf) > notBefore;
    }
}
