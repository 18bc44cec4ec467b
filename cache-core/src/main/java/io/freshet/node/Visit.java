package io.freshet.node;

import io.freshet.Write;
import io.freshet.runtime.Clock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One request's way through a node: what it must see, when it began, and who is told of its writes. Immutable.
 *
 * @see Node#visit
 */
public final class Visit {
    final long floor;

    /** From before any session of the request was opened, or null if the thread already had one. */
    final @Nullable Stamp start;

    final Consumer<Write> onCommit;

    private final Callers callers;

    Visit(Callers callers, long floor, @Nullable Stamp start, Consumer<Write> onCommit) {
        this.callers = callers;
        this.floor = floor;
        this.start = start;
        this.onCommit = onCommit;
    }

    /** Whether the node lacks the version, so that only reads on a thread that it is bound to reflect that write. */
    public boolean isAheadOfNode() {
        return floor != Clock.NEVER;
    }

    /** Applies to the calling thread, which must be one that may block, until the binding is closed. */
    public Binding bind() {
        return callers.bind(this);
    }
}
