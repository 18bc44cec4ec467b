package io.freshet.checker;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts broken promises, and keeps the first case of each. Thread-safe. */
public final class Violations {
    public record Broken(Promise promise, long times, String firstCase) {}

    private final Map<Promise, Broken> broken = new EnumMap<>(Promise.class);

    synchronized void add(Promise promise, String description) {
        broken.merge(
                promise,
                new Broken(promise, 1, description),
                (first, next) -> new Broken(promise, first.times + 1, first.firstCase));
    }

    /** Returns those since the last call. */
    public synchronized List<Broken> take() {
        List<Broken> taken = List.copyOf(broken.values());
        broken.clear();
        return taken;
    }
}
