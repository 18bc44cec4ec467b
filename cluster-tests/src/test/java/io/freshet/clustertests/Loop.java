package io.freshet.clustertests;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Repeats a step on a thread of its own until closed. Thread-safe. */
final class Loop implements AutoCloseable {
    private final CompletableFuture<Void> running;
    private volatile boolean closed;

    Loop(Duration pause, Runnable step) {
        running = inBackground(() -> {
            while (!closed) {
                step.run();
                LockSupport.parkNanos(pause.toNanos());
            }
            return null;
        });
    }

    /** The common pool would not do: it may have a single thread. */
    static <T> CompletableFuture<T> inBackground(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, runnable -> new Thread(runnable).start());
    }

    /** Lets the step under way finish, and throws whatever a step threw. */
    @Override
    public void close() {
        closed = true;
        running.join();
    }
}
