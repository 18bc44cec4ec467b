package io.freshet.node;

import io.freshet.log.OutboxRow;
import io.freshet.runtime.Scheduler;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A node's Bloom filters, by cache, and the loops that build them. Thread-safe. */
final class KeyFilters implements AutoCloseable {
    private static final int MAX_PER_CACHE = 16;

    private final Scheduler scheduler;
    private final Map<String, List<KeyFilter>> byCache = new ConcurrentHashMap<>();
    private final List<Scheduler.Loop> loops = new CopyOnWriteArrayList<>();

    KeyFilters(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    synchronized void start(String cache, KeyFilter filter) {
        List<KeyFilter> filters = byCache.computeIfAbsent(cache, name -> new CopyOnWriteArrayList<>());
        if (filters.size() == MAX_PER_CACHE) {
            throw new IllegalStateException("The cache " + cache + " already has " + MAX_PER_CACHE
                    + " filters. Make the filtered view once, and share it.");
        }
        filters.add(filter);
        loops.add(scheduler.repeat("filter", filter::step));
    }

    /** Takes the node's own rows too, since a scan may have begun while they were committing. */
    void learn(OutboxRow row) {
        Collection<String> keys = row.keys();
        if (keys != null) {
            byCache.getOrDefault(row.cache(), List.of()).forEach(filter -> filter.learn(keys));
        }
    }

    @Override
    public void close() {
        loops.forEach(Scheduler.Loop::close);
    }
}
