package io.freshet.benchmarks;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.freshet.Codec;
import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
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
import org.springframework.context.ConfigurableApplicationContext;

/** {@code get(key, loader)} on a live node's L1, and on a bare Caffeine with a size and a TTL. Any miss fails the run. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class L1Hit {

    static final int ACCESSES = 1 << 21;

    @Param
    public Workload workload;

    private Object[] accesses;

    @Setup
    public void drawAccesses() {
        accesses = workload.accesses(ACCESSES);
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

    /** A node on real servers, which follows the log and probes while it is measured. */
    @State(Scope.Benchmark)
    public static class FreshetNode {
        ConfigurableApplicationContext context;
        FreshetCache<Object, String> cache;

        @Setup
        @SuppressWarnings("unchecked") // The workload makes keys of its own key type.
        public void fill(L1Hit benchmark) {
            Workload workload = benchmark.workload;
            context = Application.start(Map.of("freshet.publisher.enabled", false, "freshet.defaults.l1-size", "1GB"));
            KeyCodec<Object> keys = (KeyCodec<Object>) KeyCodec.of(workload.keyType);
            cache = context.getBean(Freshet.class).cache(UUID.randomUUID().toString(), keys, Codec.text());
            Application.preload(cache, workload.entries, workload::key);
        }

        @TearDown
        public void requireOnlyL1Hits() {
            double fromRedis = context.getBean(MeterRegistry.class)
                    .get("freshet.reads")
                    .tag("source", "l2")
                    .functionCounter()
                    .count();
            context.close();
            if (fromRedis > 0) {
                throw new IllegalStateException("Redis answered in a benchmark of L1 hits");
            }
        }
    }

    /** With no statistics, and nothing else running in its JVM. */
    @State(Scope.Benchmark)
    public static class BareCaffeine {
        Cache<Object, String> cache;

        @Setup
        public void fill(L1Hit benchmark) {
            Workload workload = benchmark.workload;
            cache = Caffeine.newBuilder()
                    .maximumSize(2L * workload.entries)
                    .expireAfterWrite(Duration.ofHours(1))
                    .build();
            for (int id = 0; id < workload.entries; id++) {
                cache.put(workload.key(id), Application.VALUE);
            }
        }
    }

    @Benchmark
    public @Nullable String freshet(FreshetNode node, Cursor cursor) {
        return node.cache.get(accesses[cursor.next++ & (ACCESSES - 1)], L1Hit::noLoad);
    }

    @Benchmark
    public @Nullable String caffeine(BareCaffeine bare, Cursor cursor) {
        return bare.cache.get(accesses[cursor.next++ & (ACCESSES - 1)], L1Hit::noLoad);
    }

    private static String noLoad(Object key) {
        throw new IllegalStateException("A miss in a benchmark of hits");
    }
}
