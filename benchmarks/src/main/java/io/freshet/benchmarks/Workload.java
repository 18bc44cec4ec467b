package io.freshet.benchmarks;

import io.freshet.benchmarks.contenders.Product;
import io.freshet.benchmarks.contenders.ProductCache;
import io.freshet.benchmarks.contenders.Replica;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Which keys a benchmark of hits reads, and how often each. */
public enum Workload {
    LONG_10K_ZIPF("10,000 `Long` keys", 10_000, 0.99, Long.class, Long::valueOf),
    TEXT_1K_UNIFORM("1,000 text keys", 1_000, 0, String.class, id -> "catalogue/item-" + id),
    LONG_1M_ZIPF("1,000,000 `Long` keys", 1_000_000, 0.99, Long.class, Long::valueOf);

    final String description;
    final int entries;
    final Class<?> keyType;
    private final double skew;

    @SuppressWarnings("ImmutableEnumChecker")
    private final IntFunction<Object> keys;

    Workload(String description, int entries, double skew, Class<?> keyType, IntFunction<Object> keys) {
        this.description = description;
        this.entries = entries;
        this.skew = skew;
        this.keyType = keyType;
        this.keys = keys;
    }

    Object key(int id) {
        return keys.apply(id);
    }

    /** The keys are equal to the cached ones, but other instances, as a caller's are. */
    Object[] accesses(int count) {
        Object[] byId = new Object[entries];
        Arrays.setAll(byId, this::key);
        return Arrays.stream(zipf(entries, skew, count))
                .mapToObj(id -> byId[id])
                .toArray();
    }

    /** Draws ranks from 0, the same in every run. */
    static int[] zipf(int ranks, double skew, int count) {
        double[] cumulative = new double[ranks];
        Arrays.setAll(cumulative, rank -> Math.pow(rank + 1, -skew));
        Arrays.parallelPrefix(cumulative, Double::sum);
        Random random = new Random(1);
        return random.doubles(count)
                .mapToInt(share -> Arrays.binarySearch(cumulative, share * cumulative[ranks - 1]))
                .map(found -> found < 0 ? -found - 1 : found)
                .toArray();
    }

    /** A cache that holds every key. */
    @SuppressWarnings("unchecked") // The keys are of the key type.
    ProductCache<Object> preloaded(Replica replica) {
        ProductCache<Object> cache = replica.open("products", (Class<Object>) keyType);
        for (int from = 0; from < entries; from += 1000) {
            cache.preload(IntStream.range(from, from + 1000).boxed().collect(Collectors.toMap(this::key, Product::of)));
        }
        return cache;
    }

    @SuppressWarnings("DoNotCallSuggester") // It is a loader.
    static Product noLoad(Object key) {
        throw new IllegalStateException("A miss in a benchmark of hits");
    }
}
