package io.freshet.benchmarks;

import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.Write;
import io.freshet.benchmarks.contenders.Application;
import io.freshet.testing.JavaProcess;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * From the end of a write's commit until all of three nodes have acknowledged it.
 *
 * <p>Each writer updates a row of its own, waits, and starts again at once.
 */
final class StrongWait {

    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final int MOST_WRITERS = 8;

    private final Duration warmUp;
    private final Duration measured;

    StrongWait(Duration warmUp, Duration measured) {
        this.warmUp = warmUp;
        this.measured = measured;
    }

    void print(Map<String, String> servers) {
        Map<String, Object> settings = new HashMap<>(servers);
        settings.put("freshet.publisher.enabled", false);
        List<String> options = Benchmarks.asSystemProperties(servers);
        try (ConfigurableApplicationContext writer = Application.start(settings);
                JavaProcess first = JavaProcess.main("bystander-1", Bystander.class, options, List.of());
                JavaProcess second = JavaProcess.main("bystander-2", Bystander.class, options, List.of())) {
            List.of(first, second).forEach(node -> node.awaitOutput(Bystander.READY, LIMIT));
            JdbcTemplate jdbc = writer.getBean(JdbcTemplate.class);
            jdbc.execute("DROP TABLE IF EXISTS item; CREATE TABLE item (id bigint PRIMARY KEY, price integer)");
            jdbc.update("INSERT INTO item SELECT generate_series(0, ?), 1", MOST_WRITERS);
            write(writer, MOST_WRITERS, warmUp);
            System.out.println("""

                    | Strong wait, writers | Writes/s | Samples | p50, ms | p99, ms | Max, ms |
                    | --- | --- | --- | --- | --- | --- |""");
            for (int writers : new int[] {1, MOST_WRITERS}) {
                printRow(writers, write(writer, writers, measured));
            }
            // Killed nodes would stay members for a while.
            List.of(first, second).forEach(JavaProcess::stop);
        }
    }

    private static Histogram write(ConfigurableApplicationContext writer, int writers, Duration time) {
        JdbcTemplate jdbc = writer.getBean(JdbcTemplate.class);
        TransactionTemplate transaction = writer.getBean(TransactionTemplate.class);
        FreshetCache<Long, String> cache = CommitToEviction.open(writer.getBean(Freshet.class));
        Histogram micros = new ConcurrentHistogram(3);
        long end = System.nanoTime() + time.toNanos();
        List<CompletableFuture<Void>> running = LongStream.range(0, writers)
                .mapToObj(key -> Benchmarks.onOwnThread(() -> {
                    while (end - System.nanoTime() > 0) {
                        Write write = transaction.execute(status -> {
                            jdbc.update("UPDATE item SET price = price + 1 WHERE id = ?", key);
                            return cache.invalidate(key);
                        });
                        long committed = System.nanoTime();
                        write.awaitEverywhere();
                        micros.recordValue((System.nanoTime() - committed) / 1000);
                    }
                }))
                .toList();
        running.forEach(CompletableFuture::join);
        return micros;
    }

    private void printRow(int writers, Histogram micros) {
        System.out.printf(
                Locale.ROOT,
                "| %d | %,d | %,d | %.1f | %.1f | %.1f |%n",
                writers,
                micros.getTotalCount() / measured.toSeconds(),
                micros.getTotalCount(),
                micros.getValueAtPercentile(50) / 1e3,
                micros.getValueAtPercentile(99) / 1e3,
                micros.getMaxValue() / 1e3);
    }
}
