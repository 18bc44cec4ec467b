package io.freshet.node;

/** A moment before a copy's data could have been read: the start of its load, or of the transaction around it. */
public final class Stamp {

    final LogView view;

    /** The node's applied version at that moment. */
    final long asOf;

    /** The node's clock at that moment. A copy from Redis has none. */
    final long started;

    Stamp(LogView view, long asOf, long started) {
        this.view = view;
        this.asOf = asOf;
        this.started = started;
    }
}
