package io.freshet.springtests;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Runs work outside the calling thread's transaction and session. */
final class Threads {
    private Threads() {}

    static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, job -> new Thread(job).start());
    }

    static <T> T elsewhere(Supplier<T> work) {
        return inBackground(work).join();
    }
}
