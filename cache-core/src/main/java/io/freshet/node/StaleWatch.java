package io.freshet.node;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Who wants to hear of one thread's stale answers. Thread-safe; nobody is told after their watch has ended. */
final class StaleWatch {
    static final StaleWatch NOBODY = new StaleWatch(null, null);

    private final @Nullable StaleWatch outer;
    private @Nullable Consumer<String> listener;

    StaleWatch(@Nullable StaleWatch outer, @Nullable Consumer<String> listener) {
        this.outer = outer;
        this.listener = listener;
    }

    synchronized void tell(String cache) {
        if (listener != null) {
            listener.accept(cache);
        }
        if (outer != null) {
            outer.tell(cache);
        }
    }

    synchronized void end() {
        listener = null;
    }
}
