package io.freshet.benchmarks;

import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.benchmarks.contenders.Application;
import io.freshet.testing.JavaProcess;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.springframework.context.ConfigurableApplicationContext;

/** How many keys one publisher carries, and what it and a node cost while nothing happens. */
record LogCapacity(Map<String, String> settings, JavaProcess publisher, Duration measured) {
    private static final int KEYS_PER_WRITE = 1000;

    void print() {
        System.out.println("""

                | The log: keys/s asked for | Keys/s committed | A node's greatest lag, ms | Clears |
                | --- | --- | --- | --- |""");
        try (ConfigurableApplicationContext writer = Application.start(new HashMap<>(settings));
                ConfigurableApplicationContext reader = Application.start(readerSettings())) {
            Freshet writing = writer.getBean(Freshet.class);
            Freshet reading = reader.getBean(Freshet.class);
            flood(writing, reading, 50_000, Duration.ofSeconds(20));
            for (int perSecond : new int[] {100_000, 200_000, 400_000}) {
                System.out.println(flood(writing, reading, perSecond, measured));
            }
        }
        printIdle();
    }

    private Map<String, Object> readerSettings() {
        Map<String, Object> own = new HashMap<>(settings);
        own.put("freshet.hints", false);
        return own;
    }

    /** A publisher that cannot keep up clears the cache, which shows in a key that is never written. */
    private String flood(Freshet writer, Freshet reader, int keysPerSecond, Duration length) {
        FreshetCache<Long, String> written = CommitToEviction.open(writer);
        FreshetCache<Long, String> watched = CommitToEviction.open(reader);
        Application.catchUp(reader, () -> {});
        watched.get(-1L, key -> "kept");
        AtomicInteger clears = new AtomicInteger();
        LongAccumulator lag = new LongAccumulator(Math::max, 0);
        int writes = (int) (keysPerSecond / KEYS_PER_WRITE * length.toSeconds());
        long began = System.nanoTime();
        Evictions.onSchedule(keysPerSecond / KEYS_PER_WRITE, writes, write -> {
            long first = 1_000_000_000L + (long) write * KEYS_PER_WRITE;
            written.invalidateAll(
                    LongStream.range(first, first + KEYS_PER_WRITE).boxed().toList());
            lag.accumulate(reader.freshness().lag().toMillis());
            watched.get(-1L, key -> "clear " + clears.incrementAndGet());
        });
        double committed = writes * 1e9 * KEYS_PER_WRITE / (System.nanoTime() - began);
        return String.format(
                Locale.ROOT, "| %,d | %,.0f | %,d | %d |", keysPerSecond, committed, lag.get(), clears.get());
    }

    private void printIdle() {
        List<String> options = Benchmarks.asSystemProperties(settings);
        try (JavaProcess node = JavaProcess.main("bystander", Bystander.class, options, List.of())) {
            node.awaitOutput(Bystander.READY, Duration.ofMinutes(2));
            // The compiler is busy for a while, and so is the sweeper.
            LockSupport.parkNanos(measured.multipliedBy(4).toNanos());
            Duration publisherBefore = publisher.processorTime();
            Duration nodeBefore = node.processorTime();
            LockSupport.parkNanos(measured.toNanos());
            System.out.printf(
                    Locale.ROOT,
                    "%n| Idle | %% of a core |%n| --- | --- |%n| The publisher | %.1f |%n| A node | %.1f |%n",
                    100.0 * publisher.processorTime().minus(publisherBefore).toNanos() / measured.toNanos(),
                    100.0 * node.processorTime().minus(nodeBefore).toNanos() / measured.toNanos());
        }
    }
}
