package io.freshet.clustertests;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Repeats a step on a thread of its own until closed. Thread-safe. */
final class Loop implements AutoCloseable {
    /** Steps that came late are made up for, but no stall is followed by a flood. */
    private static final Duration MAX_ARREARS = Duration.ofMillis(500);

    private final CompletableFuture<Void> running;
    private volatile boolean closed;

    Loop(Duration period, Runnable step) {
        running = inBackground(() -> {
            long due = System.nanoTime();
            while (!closed) {
                step.run();
                due = Math.max(due + period.toNanos(), System.nanoTime() - MAX_ARREARS.toNanos());
                LockSupport.parkNanos(due - System.nanoTime());
            }
            return null;
        });
    }

    /** The common pool would not do: it may have a single thread. */
    static <T> CompletableFuture<T> inBackground(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, runnable -> new Thread(runnable).start());
    }

    /** Ends them side by side. */
    static void closeAll(Collection<Loop> loops) {
        List<Loop> ending = List.copyOf(loops);
        loops.clear();
        ending.forEach(loop -> loop.closed = true);
        ending.forEach(Loop::close);
    }

    /** Lets the step under way finish, and throws whatever a step threw. */
    @Override
    public void close() {
        closed = true;
        running.join();
    }
}
