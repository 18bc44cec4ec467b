package io.freshet.benchmarks;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.KeyScan;
import io.freshet.TypeOf;
import io.freshet.benchmarks.contenders.Application;
import io.freshet.benchmarks.contenders.Product;
import io.freshet.spring.annotation.CacheEvictEach;
import io.freshet.spring.annotation.CacheEvictTags;
import io.freshet.spring.annotation.CacheFilter;
import io.freshet.spring.annotation.CacheTags;
import io.freshet.spring.annotation.CacheableEach;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Times each feature by annotation and by the typed API, one call after another, with a small and a large value. */
final class FeatureTimes {
    private static final int BATCH = 100;
    private static final int KEYS = 200;
    private static final long L2_IDS = 1L << 40;

    /** Its methods read no database, so the times are Freshet's own. */
    @EnableCaching
    public static class Annotated {
        private List<Product> value = List.of();

        public void use(List<Product> given) {
            value = given;
        }

        @Cacheable("annotated")
        public List<Product> get(long id) {
            return value;
        }

        @Cacheable("annotated")
        public CompletableFuture<List<Product>> getAsync(long id) {
            return completedFuture(value);
        }

        @Cacheable("annotated")
        @CacheTags("'all'")
        public List<Product> getTagged(long id) {
            return value;
        }

        @Cacheable("annotated-l2")
        public List<Product> getFromRedis(long id) {
            return value;
        }

        @CacheableEach(cache = "annotated")
        public Map<Long, List<Product>> getAll(Collection<Long> ids) {
            return each(ids, value);
        }

        @CacheableEach(cache = "annotated-l2")
        public Map<Long, List<Product>> getAllFromRedis(Collection<Long> ids) {
            return each(ids, value);
        }

        @Cacheable("annotated-filtered")
        @CacheFilter("existing")
        public @Nullable Product getFiltered(long id) {
            return null;
        }

        @Cacheable("annotated-timed")
        public List<Product> getWithTimeout(long id) {
            return value;
        }

        @Transactional
        @CachePut(cacheNames = "annotated", key = "#id")
        public List<Product> put(long id) {
            return value;
        }

        @Transactional
        @CacheEvict("annotated")
        public void evict(long id) {}

        @Transactional
        @CacheEvictEach(cache = "annotated", keys = "#ids")
        public void evictAll(Collection<Long> ids) {}

        @Transactional
        @CacheEvictTags("'all'")
        public void evictTag() {}
    }

    /** The keys behind the Bloom filters. */
    public static class Scans {
        static final KeyScan<Long> KEYS =
                each -> LongStream.range(-1_000_000, 0).forEach(each::accept);

        @Bean
        KeyScan<Long> existing() {
            return KEYS;
        }
    }

    private record Feature(String name, LongConsumer annotated, LongConsumer typed) {}

    private final Duration measured;
    private final AtomicLong unusedIds = new AtomicLong(1L << 20);

    FeatureTimes(Duration measured) {
        this.measured = measured;
    }

    void print(Map<String, String> servers) {
        Map<String, Object> settings = new HashMap<>(servers);
        settings.putAll(Map.of(
                "freshet.publisher.enabled",
                false,
                "freshet.defaults.ttl",
                "30s",
                "freshet.caches.annotated-l2.levels",
                "l2",
                "freshet.caches.typed-l2.levels",
                "l2"));
        for (String kind : List.of("annotated", "typed")) {
            settings.put("freshet.caches." + kind + "-timed.load-timeout", "1s");
        }
        Map<String, String> rows = new LinkedHashMap<>();
        for (int products : new int[] {1, 300}) {
            settings.put("spring.application.name", "of " + products);
            try (ConfigurableApplicationContext context = Application.start(settings, Annotated.class, Scans.class)) {
                for (Feature feature : features(
                        context,
                        LongStream.range(0, products).mapToObj(Product::of).toList())) {
                    rows.merge(
                            feature.name(),
                            " " + median(feature.annotated()) + " | " + median(feature.typed()) + " |",
                            String::concat);
                }
            }
        }
        System.out.println("""

                | Median, µs | 300 bytes: annotation | typed | 100 KB: annotation | typed |
                | --- | --- | --- | --- | --- |""");
        rows.forEach((name, cells) -> System.out.println("| " + name + " |" + cells));
    }

    @SuppressWarnings("ReturnValueIgnored")
    private List<Feature> features(ConfigurableApplicationContext context, List<Product> value) {
        Annotated annotated = context.getBean(Annotated.class);
        annotated.use(value);
        Freshet freshet = context.getBean(Freshet.class);
        TypeOf<List<Product>> type = new TypeOf<>() {};
        FreshetCache<Long, List<Product>> typed = freshet.cache("typed", Long.class, type);
        FreshetCache<Long, List<Product>> tagged = typed.tagged((id, list) -> List.of("all"));
        FreshetCache<Long, List<Product>> inRedis = freshet.cache("typed-l2", Long.class, type);
        FreshetCache<Long, List<Product>> filtered =
                freshet.cache("typed-filtered", Long.class, type).filtered(Scans.KEYS);
        FreshetCache<Long, List<Product>> timed = freshet.cache("typed-timed", Long.class, type);

        var transactions = context.getBean(TransactionTemplate.class);
        Consumer<Runnable> commit = write -> transactions.executeWithoutResult(status -> write.run());
        List<Long> batch = LongStream.range(0, BATCH).boxed().toList();
        return List.of(
                new Feature("L1 hit", call -> annotated.get(call % KEYS), call -> typed.get(call % KEYS, id -> value)),
                new Feature(
                        "L1 hit, asynchronous",
                        call -> annotated.getAsync(call % KEYS).join(),
                        call -> typed.async()
                                .get(call % KEYS, id -> completedFuture(value))
                                .join()),
                new Feature(
                        "L1 hit, tagged",
                        call -> annotated.getTagged(KEYS + call % KEYS),
                        call -> tagged.get(KEYS + call % KEYS, id -> value)),
                new Feature(
                        "100 L1 hits in a batch",
                        call -> annotated.getAll(batch),
                        call -> typed.getAll(batch, ids -> each(ids, value))),
                new Feature(
                        "L2 hit",
                        call -> annotated.getFromRedis(L2_IDS + call % KEYS),
                        call -> inRedis.get(L2_IDS + call % KEYS, id -> value)),
                new Feature(
                        "100 L2 hits in a batch",
                        call -> annotated.getAllFromRedis(batch),
                        call -> inRedis.getAll(batch, ids -> each(ids, value))),
                new Feature(
                        "An absent key, by a filter of a million",
                        call -> annotated.getFiltered(unusedIds.incrementAndGet()),
                        call -> filtered.get(unusedIds.incrementAndGet(), id -> null)),
                new Feature(
                        "Miss and fill",
                        call -> annotated.get(unusedIds.incrementAndGet()),
                        call -> typed.get(unusedIds.incrementAndGet(), id -> value)),
                new Feature(
                        "Miss and fill, asynchronous",
                        call -> annotated.getAsync(unusedIds.incrementAndGet()).join(),
                        call -> typed.async()
                                .get(unusedIds.incrementAndGet(), id -> completedFuture(value))
                                .join()),
                new Feature(
                        "Miss and fill, with a timeout",
                        call -> annotated.getWithTimeout(unusedIds.incrementAndGet()),
                        call -> timed.get(unusedIds.incrementAndGet(), id -> value)),
                new Feature(
                        "A transaction that puts",
                        call -> annotated.put(call % KEYS),
                        call -> commit.accept(() -> typed.put(call % KEYS, value))),
                new Feature(
                        "A transaction that evicts",
                        call -> annotated.evict(call % KEYS),
                        call -> commit.accept(() -> typed.invalidate(call % KEYS))),
                new Feature(
                        "The same, 100 keys",
                        call -> annotated.evictAll(batch),
                        call -> commit.accept(() -> typed.invalidateAll(batch))),
                new Feature(
                        "The same, a tag",
                        call -> annotated.evictTag(),
                        call -> commit.accept(() -> freshet.invalidateTags(List.of("all")))));
    }

    private static Map<Long, List<Product>> each(Collection<Long> ids, List<Product> value) {
        return ids.stream().collect(Collectors.toMap(id -> id, id -> value));
    }

    /** After a warm-up of the same length. Each sample includes two readings of the clock. */
    private String median(LongConsumer call) {
        Histogram nanos = new Histogram(3);
        long calls = 0;
        for (int pass = 0; pass < 2; pass++) {
            nanos.reset();
            for (long start = System.nanoTime(), end = start + measured.toNanos();
                    start < end;
                    start = System.nanoTime()) {
                call.accept(calls++);
                nanos.recordValue(System.nanoTime() - start);
            }
        }
        double micros = nanos.getValueAtPercentile(50) / 1000.0;
        return String.format(Locale.ROOT, micros < 10 ? "%.2f" : "%.0f", micros);
    }
}
