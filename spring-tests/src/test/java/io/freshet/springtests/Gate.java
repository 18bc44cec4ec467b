package io.freshet.springtests;

import io.freshet.testing.Await;
import java.util.concurrent.CompletableFuture;

/** Stalls one thread at a chosen point. Interrupts do not move it, as they do not move a JDBC call. */
final class Gate implements AutoCloseable {
    private final CompletableFuture<Void> reached = new CompletableFuture<>();
    private final CompletableFuture<Void> opened = new CompletableFuture<>();

    void pass() {
        reached.complete(null);
        opened.join();
    }

    void awaitArrival() {
        Await.until("a thread is at the gate", reached::isDone);
    }

    void open() {
        opened.complete(null);
    }

    @Override
    public void close() {
        open();
    }
}
