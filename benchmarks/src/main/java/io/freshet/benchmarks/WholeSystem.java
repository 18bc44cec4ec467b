package io.freshet.benchmarks;

import io.freshet.benchmarks.contenders.Contender;
import io.freshet.benchmarks.contenders.Product;
import io.freshet.benchmarks.contenders.ProductCache;
import io.freshet.benchmarks.contenders.Replica;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.Stream;
import org.tukaani.xz.XZInputStream;

/** Three nodes that start cold and work through a fixed series of reads and writes, with PostgreSQL behind them. */
final class WholeSystem {
    /** Names a directory of {@code .xz} files, each a series of big-endian 32-bit keys. */
    static final String TRACES = "benchmarks.traces";

    private static final int NODES = 3;
    private static final int THREADS = 12;
    private static final int YCSB_KEYS = 100_000;

    /** Enough for the warm-up, too. */
    private static final int YCSB_CALLS_PER_SECOND = 10_000;

    private static final int TRACE_CALLS_PER_SECOND = 200_000;

    /** A negative call writes the key that is its complement. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Series(String name, int keys, int[] calls) {}

    private WholeSystem() {}

    static void run(Contender contender, Duration measured) throws IOException {
        int seconds = (int) measured.toSeconds();
        replay(contender, ycsb("", 0.2, 12 * YCSB_CALLS_PER_SECOND));
        replay(contender, ycsb("YCSB A", 0.5, seconds * YCSB_CALLS_PER_SECOND));
        replay(contender, ycsb("YCSB B", 0.05, 3 * seconds * YCSB_CALLS_PER_SECOND));
        String traces = System.getProperty(TRACES);
        if (traces != null) {
            try (Stream<Path> files = Files.list(Path.of(traces))) {
                for (Path file : files.filter(each -> each.toString().endsWith(".xz"))
                        .sorted()
                        .toList()) {
                    replay(contender, trace(file, seconds * TRACE_CALLS_PER_SECOND));
                }
            }
        }
    }

    private static Series ycsb(String name, double writeShare, int calls) {
        Random random = new Random(2);
        int[] ranks = Workload.zipf(YCSB_KEYS, 0.99, calls);
        Arrays.setAll(ranks, call -> random.nextDouble() < writeShare ? ~ranks[call] : ranks[call]);
        return new Series(name, YCSB_KEYS, ranks);
    }

    /** Its keys are numbered anew, from 0. */
    private static Series trace(Path file, int mostCalls) throws IOException {
        try (InputStream in = new XZInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            IntBuffer keys =
                    ByteBuffer.wrap(in.readNBytes(mostCalls * Integer.BYTES)).asIntBuffer();
            Map<Integer, Integer> numbers = new HashMap<>();
            int[] calls = new int[keys.remaining()];
            Arrays.setAll(calls, call -> numbers.computeIfAbsent(keys.get(call), key -> numbers.size()));
            return new Series(file.getFileName().toString().replaceFirst("\\..*", ""), numbers.size(), calls);
        }
    }

    /** A series without a name only warms the JVM up. */
    private static void replay(Contender contender, Series series) {
        List<Replica> nodes = Stream.generate(() -> new Replica(contender, series.keys() / 10))
                .limit(NODES)
                .toList();
        String name = UUID.randomUUID().toString().substring(0, 8);
        List<ProductCache<Long>> caches =
                nodes.stream().map(node -> node.open(name, Long.class)).toList();
        nodes.get(0).stock(series.keys());
        AtomicInteger next = new AtomicInteger();
        LongAdder loads = new LongAdder();
        long began = System.nanoTime();
        Load.onThreads(THREADS, thread -> {
            Replica node = nodes.get(thread % NODES);
            ProductCache<Long> cache = caches.get(thread % NODES);
            Function<Long, Product> loader = id -> {
                loads.increment();
                return node.load(id);
            };
            for (int at = next.getAndIncrement(); at < series.calls().length; at = next.getAndIncrement()) {
                int call = series.calls()[at];
                if (call < 0) {
                    node.reprice(cache, ~call);
                } else if (cache.get((long) call, loader).id() != call) {
                    throw new IllegalStateException("Another key's value");
                }
            }
        });
        if (!series.name().isEmpty()) {
            Trial.report(series.name() + ", calls/s", series.calls().length * 1e9 / (System.nanoTime() - began));
            Trial.report(series.name() + ", database loads", loads.doubleValue());
        }
        nodes.forEach(Replica::close);
    }
}
