package io.freshet.benchmarks;

import io.freshet.Codec;
import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.benchmarks.contenders.Application;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.Histogram;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** Three nodes in one JVM, with 32 threads each, read one cold key at the same moment. */
final class ColdKey {
    private static final int NODES = 3;
    private static final int READERS = 32 * NODES;
    private static final int WARM_UP_KEYS = 300;

    private final int keys;
    private final AtomicInteger loads = new AtomicInteger();
    private final AtomicLong loadNanos = new AtomicLong();
    private long nextKey;

    ColdKey(int keys) {
        this.keys = keys;
    }

    void print(Map<String, String> servers) {
        Map<String, Object> settings = new HashMap<>(servers);
        settings.put("freshet.publisher.enabled", false);
        List<ConfigurableApplicationContext> nodes = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(READERS);
        try {
            for (int i = 0; i < NODES; i++) {
                nodes.add(Application.start(settings));
            }
            for (int i = 0; i < WARM_UP_KEYS; i++) {
                var unused = slowestOverLoad(nodes, threads, 5);
            }
            System.out.println("""
                    | Query, ms | Cold keys | Loads | Last reader over the load's time: median | Worst |
                    | --- | --- | --- | --- | --- |""");
            for (int millis : new int[] {20, 100, 500}) {
                loads.set(0);
                Histogram permille = new Histogram(3);
                for (int i = 0; i < keys; i++) {
                    permille.recordValue(Math.round(1000 * slowestOverLoad(nodes, threads, millis)));
                }
                System.out.printf(
                        Locale.ROOT,
                        "| %d | %d | %d | %.2f | %.2f |%n",
                        millis,
                        keys,
                        loads.get(),
                        permille.getValueAtPercentile(50) / 1e3,
                        permille.getMaxValue() / 1e3);
            }
        } finally {
            threads.shutdownNow();
            nodes.forEach(ConfigurableApplicationContext::close);
        }
    }

    private double slowestOverLoad(List<ConfigurableApplicationContext> nodes, ExecutorService threads, int millis) {
        long key = nextKey++;
        Phaser start = new Phaser(READERS);
        List<CompletableFuture<Long>> waits = new ArrayList<>();
        for (int i = 0; i < READERS; i++) {
            ConfigurableApplicationContext node = nodes.get(i % NODES);
            FreshetCache<Long, String> cache =
                    node.getBean(Freshet.class).cache("cold", KeyCodec.of(Long.class), Codec.text());
            JdbcTemplate jdbc = node.getBean(JdbcTemplate.class);
            waits.add(CompletableFuture.supplyAsync(
                    () -> {
                        start.arriveAndAwaitAdvance();
                        long began = System.nanoTime();
                        cache.get(key, same -> load(jdbc, millis));
                        return System.nanoTime() - began;
                    },
                    threads));
        }
        return (double) waits.stream().mapToLong(CompletableFuture::join).max().orElseThrow() / loadNanos.get();
    }

    private String load(JdbcTemplate jdbc, int millis) {
        long began = System.nanoTime();
        loads.incrementAndGet();
        jdbc.queryForList("SELECT pg_sleep(?)", millis / 1000.0);
        loadNanos.set(System.nanoTime() - began);
        return Application.VALUE;
    }
}
