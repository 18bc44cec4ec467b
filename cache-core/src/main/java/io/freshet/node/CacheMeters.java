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

/** What a cache counts. Thread-safe. */
final class CacheMeters {

    final LongAdder l1Reads;
    final Timer loads;
    final Counter refused;
    final Counter unstorable;
    final LongAdder misses = new LongAdder();
    final LongAdder stored = new LongAdder();
    final LongAdder evictions = new LongAdder();

    private final List<LocalTier<?, ?>> locals = new CopyOnWriteArrayList<>();
    private final LongAdder l2Reads;
    private final LongAdder databaseReads;

    CacheMeters(MeterRegistry registry, String cache) {
        List<Tag> tags = List.of(Tag.of("cache", cache));
        l1Reads = reads(registry, tags, Source.L1);
        l2Reads = reads(registry, tags, Source.L2);
        databaseReads = reads(registry, tags, Source.DATABASE);
        loads = Timer.builder("freshet.loads")
                .description("Calls of a loader")
                .tags(tags)
                .register(registry);
        refused = Counter.builder("freshet.copies.refused")
                .description("Loaded values not stored because their key was written meanwhile")
                .tags(tags)
                .register(registry);
        unstorable = Counter.builder("freshet.copies.unstorable")
                .description(
                        "Loaded values not stored because they are too large, cannot be encoded or have no known age")
                .tags(tags)
                .register(registry);
        Gauge.builder("freshet.l1.entries", this, CacheMeters::size)
                .description("Entries in this node's L1")
                .tags(tags)
                .register(registry);
    }

    private static LongAdder reads(MeterRegistry registry, List<Tag> tags, Source source) {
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
