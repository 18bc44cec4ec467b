package io.freshet.benchmarks;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.KeyScan;
import io.freshet.TypeOf;
import io.freshet.benchmarks.contenders.Application;
import io.freshet.benchmarks.contenders.Product;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.transaction.support.TransactionTemplate;

/** Times each feature by annotation and by the typed API, one call after another, with each kind of data. */
final class FeatureTimes {
    private static final int BATCH = 100;
    private static final int IN_REDIS = 200;
    private static final long TAGGED_IDS = 1L << 30;
    private static final long L2_IDS = 1L << 40;
    private static final List<Product> SMALL =
            List.of(new Product(1, "Product 1", "x".repeat(50), BigDecimal.TEN, Instant.EPOCH, List.of("new", "sale")));

    /** A key of two parts. */
    public record Place(String shop, long id) {}

    /** The first is the base, and each of the others differs from it in one way. */
    private record Data(String title, Class<?> keyType, LongFunction<Object> key, int entries, List<Product> value) {}

    private static final List<Data> DATA = List.of(
            new Data("100 bytes", Long.class, Long::valueOf, 1000, SMALL),
            new Data(
                    "100 KB",
                    Long.class,
                    Long::valueOf,
                    BATCH,
                    LongStream.range(0, 300).mapToObj(Product::of).toList()),
            new Data("Text keys", String.class, id -> "catalogue/item-" + id, 1000, SMALL),
            new Data("Composite keys", Place.class, id -> new Place("north", id), 1000, SMALL),
            new Data("1,000,000 entries", Long.class, Long::valueOf, 1_000_000, SMALL));

    /** The keys behind the Bloom filters. */
    public static class Scans {
        static final String DATA_INDEX = "benchmarks.data";

        @Bean
        KeyScan<Object> existing(Environment settings) {
            Data data = DATA.get(settings.getRequiredProperty(DATA_INDEX, Integer.class));
            return each ->
                    LongStream.range(0, data.entries()).mapToObj(data.key()).forEach(each);
        }
    }

    private record Feature(String name, LongConsumer annotated, LongConsumer typed) {}

    private final Duration measured;
    private final AtomicLong unusedIds = new AtomicLong(1L << 20);

    FeatureTimes(Duration measured) {
        this.measured = measured;
    }

    void print(Map<String, String> servers, Runnable emptyRedis) {
        Map<String, String> annotated = new LinkedHashMap<>();
        Map<String, String> typed = new LinkedHashMap<>();
        for (Data data : DATA) {
            try (ConfigurableApplicationContext context =
                    Application.start(settings(servers, data), AnnotatedFeatures.class, Scans.class)) {
                for (Feature feature : features(context, data)) {
                    annotated.merge(feature.name(), " " + median(feature.annotated()) + " |", String::concat);
                    typed.merge(feature.name(), " " + median(feature.typed()) + " |", String::concat);
                }
            }
            emptyRedis.run();
        }
        print("By annotation", annotated);
        print("By the typed API", typed);
    }

    private static Map<String, Object> settings(Map<String, String> servers, Data data) {
        Map<String, Object> settings = new HashMap<>(servers);
        settings.put(Scans.DATA_INDEX, DATA.indexOf(data));
        settings.put("freshet.defaults.l1-size", data.entries() > 1000 ? "2GB" : "64MB");
        for (String kind : List.of("annotated", "typed")) {
            settings.put("freshet.caches." + kind + "-l2.levels", "l2");
            settings.put("freshet.caches." + kind + "-timed.load-timeout", "1s");
        }
        return settings;
    }

    private static void print(String title, Map<String, String> rows) {
        System.out.printf(
                "%n| %s: median, µs | %s |%n|%s%n",
                title,
                DATA.stream().map(Data::title).collect(Collectors.joining(" | ")),
                " --- |".repeat(DATA.size() + 1));
        rows.forEach((name, cells) -> System.out.println("| " + name + " |" + cells));
    }

    @SuppressWarnings({"ReturnValueIgnored", "unchecked"}) // The keys are of the data's type.
    private List<Feature> features(ConfigurableApplicationContext context, Data data) {
        List<Product> value = data.value();
        AnnotatedFeatures annotated = context.getBean(AnnotatedFeatures.class);
        annotated.use(value);
        Freshet freshet = context.getBean(Freshet.class);
        Function<String, FreshetCache<Object, List<Product>>> open =
                name -> freshet.cache(name, (Class<Object>) data.keyType(), new TypeOf<List<Product>>() {});
        FreshetCache<Object, List<Product>> typed = open.apply("typed");
        FreshetCache<Object, List<Product>> tagged = typed.tagged((id, list) -> List.of("all"));
        FreshetCache<Object, List<Product>> inRedis = open.apply("typed-l2");
        FreshetCache<Object, List<Product>> filtered =
                open.apply("typed-filtered").filtered((KeyScan<Object>) context.getBean("existing"));
        FreshetCache<Object, List<Product>> timed = open.apply("typed-timed");
        var transactions = context.getBean(TransactionTemplate.class);
        Consumer<Runnable> commit = write -> transactions.executeWithoutResult(status -> write.run());

        List<Object> keys =
                LongStream.range(0, data.entries()).mapToObj(data.key()).toList();
        for (int from = 0; from < keys.size(); from += BATCH) {
            annotated.getAll(keys.subList(from, from + BATCH));
            typed.getAll(keys.subList(from, from + BATCH), ids -> each(ids, value));
        }
        List<Object> batch = keys.subList(0, BATCH);
        // A prime, so that the calls are spread over all keys.
        LongFunction<Object> cached = call -> keys.get((int) (call * 7919 % keys.size()));
        LongFunction<Object> withTag = call -> data.key().apply(TAGGED_IDS + call % BATCH);
        LongFunction<Object> remote = call -> data.key().apply(L2_IDS + call % IN_REDIS);
        Supplier<Object> unused = () -> data.key().apply(unusedIds.incrementAndGet());
        return List.of(
                new Feature(
                        "L1 hit",
                        call -> annotated.get(cached.apply(call)),
                        call -> typed.get(cached.apply(call), id -> value)),
                new Feature(
                        "L1 hit, asynchronous",
                        call -> annotated.getAsync(cached.apply(call)).join(),
                        call -> typed.async()
                                .get(cached.apply(call), id -> completedFuture(value))
                                .join()),
                new Feature(
                        "L1 hit, tagged",
                        call -> annotated.getTagged(withTag.apply(call)),
                        call -> tagged.get(withTag.apply(call), id -> value)),
                new Feature(
                        "100 L1 hits in a batch",
                        call -> annotated.getAll(batch),
                        call -> typed.getAll(batch, ids -> each(ids, value))),
                new Feature(
                        "L2 hit",
                        call -> annotated.getFromRedis(remote.apply(call)),
                        call -> inRedis.get(remote.apply(call), id -> value)),
                new Feature(
                        "100 L2 hits in a batch",
                        call -> annotated.getAllFromRedis(batch),
                        call -> inRedis.getAll(batch, ids -> each(ids, value))),
                new Feature(
                        "An absent key, by a filter",
                        call -> annotated.getFiltered(unused.get()),
                        call -> filtered.get(unused.get(), id -> null)),
                new Feature(
                        "Miss and fill",
                        call -> annotated.get(unused.get()),
                        call -> typed.get(unused.get(), id -> value)),
                new Feature(
                        "Miss and fill, asynchronous",
                        call -> annotated.getAsync(unused.get()).join(),
                        call -> typed.async()
                                .get(unused.get(), id -> completedFuture(value))
                                .join()),
                new Feature(
                        "Miss and fill, with a timeout",
                        call -> annotated.getWithTimeout(unused.get()),
                        call -> timed.get(unused.get(), id -> value)),
                new Feature(
                        "A transaction that puts",
                        call -> annotated.put(cached.apply(call)),
                        call -> commit.accept(() -> typed.put(cached.apply(call), value))),
                new Feature(
                        "A transaction that evicts",
                        call -> annotated.evict(cached.apply(call)),
                        call -> commit.accept(() -> typed.invalidate(cached.apply(call)))),
                new Feature(
                        "The same, 100 keys",
                        call -> annotated.evictAll(batch),
                        call -> commit.accept(() -> typed.invalidateAll(batch))),
                new Feature(
                        "The same, a tag",
                        call -> annotated.evictTag(),
                        call -> commit.accept(() -> freshet.invalidateTags(List.of("all")))),
                new Feature("The same, a clear", call -> annotated.clear(), call -> commit.accept(typed::clear)));
    }

    static Map<Object, List<Product>> each(Collection<Object> ids, List<Product> value) {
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
