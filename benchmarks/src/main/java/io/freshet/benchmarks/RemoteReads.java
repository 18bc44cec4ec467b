package io.freshet.benchmarks;

import io.freshet.benchmarks.contenders.Contender;
import io.freshet.benchmarks.contenders.Product;
import io.freshet.benchmarks.contenders.ProductCache;
import io.freshet.benchmarks.contenders.Replica;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads that L1 cannot answer. No loader reads a database. */
final class RemoteReads {
    private static final int THREADS = 16;
    private static final int BATCH = 100;
    private static final Duration WARM_UP = Duration.ofSeconds(8);

    private RemoteReads() {}

    /** With L1 switched off. Any miss fails the run. */
    static void hits(Contender contender, Duration measured) {
        Workload workload = Workload.LONG_10K_ZIPF;
        Object[] keys = workload.accesses(1 << 16);
        List<Set<Object>> batches = IntStream.range(0, workload.entries / BATCH)
                .mapToObj(first -> IntStream.range(0, BATCH)
                        .mapToObj(i -> workload.key(first * BATCH + i))
                        .collect(Collectors.toSet()))
                .toList();
        try (Replica replica = new Replica(contender, Replica.NO_L1)) {
            ProductCache<Object> cache = workload.preloaded(replica);
            Load single = new Load(call -> cache.get(keys[(int) (call % keys.length)], Workload::noLoad));
            Load batch = new Load(call -> {
                if (cache.getAll(batches.get((int) (call % batches.size()))).size() < BATCH) {
                    throw new IllegalStateException("A miss in a batch of hits");
                }
            });
            single.flatOut(2, WARM_UP);
            batch.flatOut(1, WARM_UP.dividedBy(2));
            single.flatOut(THREADS, WARM_UP.dividedBy(2));
            Trial.report("L2 hits, 16 threads, calls/s", single.flatOut(THREADS, measured));
            Load.reportWithTail("A lone L2 hit", single.atRate(2000, measured));
            Load.reportMedian("100 L2 hits in a batch", batch.atRate(150, measured));
        }
        if (Contender.WITH_BOTH.contains(contender)) {
            hitsBehindL1(contender, workload, measured);
        }
    }

    /** With an L1 for a hundredth of the keys, which are read in turn. */
    private static void hitsBehindL1(Contender contender, Workload workload, Duration measured) {
        try (Replica replica = new Replica(contender, workload.entries / 100)) {
            ProductCache<Object> cache = workload.preloaded(replica);
            Load cycle = new Load(call -> cache.get(workload.key((int) (call % workload.entries)), Workload::noLoad));
            cycle.flatOut(THREADS, WARM_UP);
            Trial.report("L2 hits behind a small L1, 16 threads, calls/s", cycle.flatOut(THREADS, measured));
        }
    }

    /** With both levels, and a new key in each call. */
    static void misses(Contender contender, Duration measured) {
        try (Replica replica = new Replica(contender, 10_000)) {
            ProductCache<Long> cache = replica.open("missed", Long.class);
            Load miss = new Load(key -> cache.get(key, Product::of));
            miss.flatOut(2, WARM_UP.multipliedBy(2));
            miss.flatOut(THREADS, WARM_UP.dividedBy(2));
            Trial.report("Misses and fills, 16 threads, calls/s", miss.flatOut(THREADS, measured));
            Load.reportMedian("Miss and fill", miss.atRate(1000, measured));
            requireFilled(contender, miss.calls());
        }
    }

    /** A contender that had lost its server would be all the faster. */
    private static void requireFilled(Contender contender, long keys) {
        try (Replica other = new Replica(contender, Replica.NO_L1)) {
            ProductCache<Long> cache = other.open("missed", Long.class);
            for (long key = 0; key < keys; key += 101) {
                cache.get(key, Workload::noLoad);
            }
        }
    }
}
