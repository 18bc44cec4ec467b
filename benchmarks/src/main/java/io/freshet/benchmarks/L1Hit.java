package io.freshet.benchmarks;

import io.freshet.benchmarks.contenders.Contender;
import io.freshet.benchmarks.contenders.Product;
import io.freshet.benchmarks.contenders.ProductCache;
import io.freshet.benchmarks.contenders.Replica;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.ThreadParams;

/** {@code get(key, loader)} on a live node's L1. Any load fails the run, and so does a time that only L2 explains. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class L1Hit {

    static final int ACCESSES = 1 << 21;

    @Param
    public Workload workload;

    @Param
    public Contender contender;

    private Object[] accesses;
    private Replica replica;
    private ProductCache<Object> cache;

    @Setup
    public void fill() {
        accesses = workload.accesses(ACCESSES);
        replica = new Replica(contender, Math.max(2 * workload.entries, 100_000));
        cache = workload.preloaded(replica);
        settle();
    }

    /** Entries that have lived for a while lie close together, and not among the garbage of their loads. */
    static void settle() {
        System.gc();
    }

    @TearDown
    public void close() {
        replica.close();
    }

    /** Each thread's place in the accesses. */
    @State(Scope.Thread)
    public static class Cursor {
        int next;

        @Setup
        public void spread(ThreadParams threads) {
            next = threads.getThreadIndex() * (ACCESSES / threads.getThreadCount());
        }
    }

    @Benchmark
    public Product hit(Cursor cursor) {
        return cache.get(accesses[cursor.next++ & (ACCESSES - 1)], Workload::noLoad);
    }
}
