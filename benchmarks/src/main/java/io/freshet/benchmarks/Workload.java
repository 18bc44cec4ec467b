package io.freshet.benchmarks;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntFunction;

/** Which keys a benchmark of hits reads, and how often each. */
public enum Workload {
    LONG_10K_ZIPF("10,000 `Long` keys, Zipf 0.99", 10_000, 0.99, Long.class, Long::valueOf),
    TEXT_1K_UNIFORM("1,000 text keys, uniform", 1_000, 0, String.class, id -> "catalogue/item-" + id),
    LONG_1M_ZIPF("1,000,000 `Long` keys, Zipf 0.99", 1_000_000, 0.99, Long.class, Long::valueOf);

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
        double[] cumulative = new double[entries];
        Arrays.setAll(cumulative, rank -> Math.pow(rank + 1, -skew));
        Arrays.parallelPrefix(cumulative, Double::sum);
        Object[] byId = new Object[entries];
        Arrays.setAll(byId, this::key);
        Random random = new Random(1);
        Object[] accesses = new Object[count];
        Arrays.setAll(accesses, access -> {
            int found = Arrays.binarySearch(cumulative, random.nextDouble() * cumulative[entries - 1]);
            return byId[found < 0 ? -found - 1 : found];
        });
        return accesses;
    }
}
