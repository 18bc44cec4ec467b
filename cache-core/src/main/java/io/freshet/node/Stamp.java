package io.freshet.node;

import io.freshet.runtime.Clock;

/** A moment before a copy's data could have been read: the start of its load, or of the transaction around it. */
public final class Stamp {

    final LogView view;

    /** The node's applied version at that moment. */
    final long asOf;

    /** The node's clock at that moment. A copy from Redis has none. */
    final long started;

    /** The same, or the start of a round that was half applied then: L1 may still have held what that evicts. */
    final long settled;

    /** For data that may have been read at any time, as a copy from Redis was. */
    Stamp(LogView view, long asOf) {
        this(view, asOf, Clock.NEVER, Clock.NEVER);
    }

    Stamp(LogView view, long asOf, long started, long settled) {
        this.settled = settled;
        this.view = view;
        this.asOf = asOf;
        this.started = started;
    }
}
