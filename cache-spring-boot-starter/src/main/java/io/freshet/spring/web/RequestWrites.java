package io.freshet.spring.web;

import io.freshet.Write;
import io.freshet.node.Node;
import io.freshet.node.Stamp;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The writes whose version one request's response is to carry. Thread-safe.
 *
 * <p>A request may write on threads that know nothing of it. So unless its method is a safe one, it answers for every
 * write that the node has committed meanwhile.
 */
final class RequestWrites {
    private static final Set<String> SAFE_METHODS = Set.of("GET", "HEAD", "OPTIONS", "TRACE");

    private final Node node;
    private @Nullable Stamp answersSince;
    private @Nullable Write own;

    RequestWrites(Node node, String method) {
        this.node = node;
        answersSince = SAFE_METHODS.contains(method) ? null : node.stamp();
    }

    synchronized void committed(Write write) {
        own = write;
    }

    /** Returns a write that stands for all that were not taken before, or null if there are none. */
    synchronized @Nullable Write take() {
        Write due = own != null || answersSince == null ? own : node.writesSince(answersSince);
        if (due != null) {
            own = null;
            answersSince = null;
        }
        return due;
    }
}
