package io.freshet.node;

import io.freshet.Codec;
import io.freshet.KeyCodec;
import io.freshet.log.CacheNames;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Opens a node's caches, once for each name and pair of codecs. Thread-safe. */
final class OpenCaches {

    private static final int MAX_OPENINGS = 16;

    private static final Duration LEAST_TIDY_PAUSE = Duration.ofSeconds(10);

    /** So that tidying takes at most a hundredth of one processor, however large the caches. */
    private static final int PAUSE_PER_TIDYING = 100;

    private record Named(CacheMeters meters, Map<List<Object>, TieredCache<?, ?>> byCodecs) {}

    final Auditor auditor;

    private final NodeParts node;
    private final LocalTiers tiers;
    private final MeterRegistry registry;
    private final Map<String, Named> byName = new HashMap<>();

    OpenCaches(NodeParts node, LocalTiers tiers, MeterRegistry registry) {
        this.node = node;
        this.tiers = tiers;
        this.registry = registry;
        this.auditor = new Auditor(node, tiers, registry);
    }

    @SuppressWarnings("unchecked") // It was opened with equal codecs.
    synchronized <K, V> TieredCache<K, V> open(String name, KeyCodec<K> keys, Codec<V> values) {
        CacheNames.require(name);
        node.settings().tapped().requireSpelling(name);
        node.strongCaches().opened(name);
        Named named = byName.computeIfAbsent(name, same -> new Named(new CacheMeters(registry, name), new HashMap<>()));
        return (TieredCache<K, V>) named.byCodecs().computeIfAbsent(List.of(keys, values), codecs -> {
            if (named.byCodecs().size() == MAX_OPENINGS) {
                throw new IllegalStateException("The cache " + name + " is already open with " + MAX_OPENINGS
                        + " other codecs. Open it once, and share it.");
            }
            LocalTier<K, V> local = new LocalTier<>(
                    keys, node.settings().caches().apply(name), node.scheduler().shortJobs(), named.meters());
            named.meters().add(local);
            tiers.add(name, local);
            return new TieredCache<>(name, keys, values, local, named.meters(), auditor, node);
        });
    }

    synchronized List<TieredCache<?, ?>> named(String name) {
        Named named = byName.get(name);
        return named == null ? List.of() : List.copyOf(named.byCodecs().values());
    }

    synchronized List<TieredCache<?, ?>> all() {
        return byName.values().stream()
                .flatMap(named -> named.byCodecs().values().stream())
                .toList();
    }

    /** One turn of a loop. */
    Duration tidy() {
        long began = node.clock().nanos();
        all().forEach(TieredCache::tidy);
        return LEAST_TIDY_PAUSE.plusNanos(PAUSE_PER_TIDYING * (node.clock().nanos() - began));
    }
}
