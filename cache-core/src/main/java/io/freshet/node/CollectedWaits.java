package io.freshet.node;

import io.freshet.StrongWrites;
import io.freshet.runtime.Futures;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs work as a {@link Change} that invalidates nothing itself, and takes over the waits inside it. Thread-safe. */
public final class CollectedWaits implements StrongWrites {

    private final Supplier<Change> changes;

    public CollectedWaits(Supplier<Change> changes) {
        this.changes = changes;
    }

    @Override
    public <T extends @Nullable Object> T waitAfter(Supplier<T> work) {
        Change around = changes.get();
        around.collectWaits();
        T result;
        try (Binding running = around.bind()) {
            result = work.get();
        } catch (Throwable e) {
            return Futures.join(around.<T>threw(e, false));
        }
        around.finish();
        return result;
    }
}
