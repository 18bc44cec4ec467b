package io.freshet.spring.cache;

import static io.freshet.testing.Await.until;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Holds up a loader until the test lets it go. */
final class Gate {
    private final AtomicInteger arrivals = new AtomicInteger();
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();

    <T> T pass(T value) {
        return passLater(value).join();
    }

    <T> CompletableFuture<T> passLater(T value) {
        arrivals.incrementAndGet();
        return opened.thenApply(open -> value);
    }

    void awaitArrivals(int count) {
        until(count + " loaders are at the gate", () -> arrivals.get() >= count);
    }

    int arrivals() {
        return arrivals.get();
    }

    void open() {
        opened.complete(true);
    }
}
