package io.freshet;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Moves the waits of writes to strong caches. The starter has it as a bean. */
public interface StrongWrites {

    /**
     * Runs the work, and then waits once for all strong writes that it committed on this thread, even if it throws.
     * Around a Spring transaction, that frees the connection before the wait.
     *
     * @throws UnconfirmedWriteException as from {@link Write#awaitEverywhere}
     */
    <T extends @Nullable Object> T waitAfter(Supplier<T> work);
}
