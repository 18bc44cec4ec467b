package io.freshet.node;

import io.freshet.Source;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;

/** What a cache counts. Thread-safe. */
final class CacheMeters {

    final LongAdder l1Reads;
    final Timer loads;
    final Counter refused;
    final Counter unstorable;
    final Counter oversized;
    final Counter compressionSaved;
    final Counter extensions;
    final Counter warmed;
    final Counter refreshes;
    final Counter failedRefreshes;
    final Counter loadsSaved;
    final Counter lockTimeouts;
    final Counter refusedLoads;
    final Counter loadTimeouts;
    final Counter staleAnswers;
    final Counter filtered;
    final Counter filterBuilds;

    final LongAdder misses = new LongAdder();
    final LongAdder stored = new LongAdder();
    final LongAdder evictions = new LongAdder();

    private final List<LocalTier<?, ?>> locals = new CopyOnWriteArrayList<>();
    private final MeterRegistry registry;
    private final List<Tag> tags;
    private final List<KeyFilter> filters = new CopyOnWriteArrayList<>();
    private final LongAdder l2Reads;
    private final LongAdder databaseReads;

    CacheMeters(MeterRegistry registry, String cache) {
        this.registry = registry;
        this.tags = List.of(Tag.of("cache", cache));
        l1Reads = reads(Source.L1);
        l2Reads = reads(Source.L2);
        databaseReads = reads(Source.DATABASE);
        loads = Timer.builder("freshet.loads")
                .description("Calls of a loader")
                .tags(tags)
                .register(registry);
        refused = counter("copies.refused", "Loaded values not stored because their key was written meanwhile");
        unstorable = counter(
                "copies.unstorable",
                "Loaded values not stored because they are too large, cannot be encoded or have no known age");
        oversized = counter("copies.oversized", "Values not stored because they exceed max-value-size");
        compressionSaved = counter("compression.saved.bytes", "Bytes that compression kept out of Redis");
        extensions = counter("copies.extended", "Times that a read extended a copy's life");
        warmed = counter("copies.warmed", "Copies fetched from Redis at start-up");
        refreshes = counter("refreshes", "Keys refreshed in the background");
        failedRefreshes = counter("refreshes.failed", "Keys whose refresh failed");
        loadsSaved = counter("locks.shared", "Keys taken from another node's load after waiting for its lock");
        lockTimeouts = counter("locks.timeouts", "Loads that started after waiting in vain for another node's");
        refusedLoads = counter("loads.refused", "Loads that got no turn under the cap or the rate limit");
        loadTimeouts = counter("loads.timeouts", "Reads that gave up on their load at load-timeout");
        staleAnswers = counter("reads.stale", "Keys answered with a stale copy because their load failed");
        filtered = counter("filter.absent", "Keys that the Bloom filter answered as absent");
        filterBuilds = counter("filter.builds", "Completed scans for the Bloom filter");
        gauge("l1.entries", "Entries in this node's L1", CacheMeters::size);
        gauge(
                "l1.bytes",
                "Estimated heap of this node's L1",
                meters -> meters.locals.stream().mapToLong(LocalTier::weight).sum());
        gauge(
                "filter.built",
                "Bloom filters that no gap or clear has outdated",
                meters -> meters.filters.stream().filter(KeyFilter::isBuilt).count());
    }

    private Counter counter(String name, String description) {
        return Counter.builder("freshet." + name)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private void gauge(String name, String description, ToLongFunction<CacheMeters> value) {
        Gauge.builder("freshet." + name, this, value::applyAsLong)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private LongAdder reads(Source source) {
        LongAdder count = new LongAdder();
        FunctionCounter.builder("freshet.reads", count, LongAdder::sum)
                .description("Keys read, by the level that answered")
                .tags(tags)
                .tag("source", source.name().toLowerCase(Locale.ROOT))
                .register(registry);
        return count;
    }

    void add(LocalTier<?, ?> local) {
        locals.add(local);
    }

    void add(KeyFilter filter) {
        filters.add(filter);
    }

    private long size() {
        return locals.stream().mapToLong(LocalTier::size).sum();
    }

    CacheStatistics statistics() {
        return new CacheStatistics(
                l1Reads.sum() + l2Reads.sum(),
                databaseReads.sum() + misses.sum(),
                stored.sum(),
                evictions.sum(),
                size());
    }

    void read(Source source) {
        LongAdder count = switch (source) {
            case L1 -> l1Reads;
            case L2 -> l2Reads;
            case DATABASE -> databaseReads;
        };
        count.increment();
    }
}
