package io.freshet.spring.cache;

import java.util.concurrent.atomic.AtomicInteger;

/** A bean that numbers the runs of its methods, so that a result shows which run made it. */
abstract class Counted {
    private final AtomicInteger runs = new AtomicInteger();

    int run() {
        return runs.incrementAndGet();
    }

    <T> T run(T result) {
        run();
        return result;
    }

    public int runs() {
        return runs.get();
    }
}
