package io.freshet.benchmarks;

import io.freshet.Codec;
import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.testing.JavaProcess;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * From the moment a write begins to commit until another node stops serving the old value.
 *
 * <p>One thread updates a different row in each transaction, on a fixed schedule. The processes compare {@code
 * System.nanoTime()}, which on Linux and macOS is one clock for the whole machine.
 */
final class CommitToEviction {

    private static final Duration LIMIT = Duration.ofMinutes(2);

    private final int perSecond;
    private final int warmUpWrites;
    private final int writes;

    CommitToEviction(int perSecond, Duration warmUp, Duration measured) {
        this.perSecond = perSecond;
        this.warmUpWrites = (int) (perSecond * warmUp.toSeconds());
        this.writes = warmUpWrites + (int) (perSecond * measured.toSeconds());
    }

    static FreshetCache<Long, String> open(Freshet freshet) {
        return freshet.cache("items", KeyCodec.of(Long.class), Codec.text());
    }

    static void printHeader() {
        System.out.println("""

                | Commit to eviction, writes/s | Achieved | Samples | p50, ms | p99, ms | p99.9, ms | Max, ms |
                | --- | --- | --- | --- | --- | --- | --- |""");
    }

    void print(Map<String, String> servers) {
        Map<String, Object> settings = new HashMap<>(servers);
        settings.put("freshet.publisher.enabled", false);
        List<String> options = Benchmarks.asSystemProperties(servers);
        List<String> keys = List.of(Integer.toString(writes));
        try (ConfigurableApplicationContext writer = Application.start(settings);
                JavaProcess first = JavaProcess.main("observer-1", Observer.class, options, keys);
                JavaProcess second = JavaProcess.main("observer-2", Observer.class, options, keys)) {
            List<JavaProcess> observers = List.of(first, second);
            observers.forEach(observer -> observer.awaitOutput(Observer.READY, LIMIT));
            long[] committingAt = write(writer);
            Histogram micros = new Histogram(3);
            for (JavaProcess observer : observers) {
                observer.awaitOutput(Observer.DONE, LIMIT);
                long[] evictedAt = Observer.times(observer.output());
                for (int key = warmUpWrites; key < writes; key++) {
                    if (evictedAt[key] < committingAt[key]) {
                        throw new IllegalStateException("An observer lost a key before it was written");
                    }
                    micros.recordValue((evictedAt[key] - committingAt[key]) / 1000);
                }
            }
            printRow(
                    micros,
                    (writes - warmUpWrites - 1) * 1e9 / (committingAt[writes - 1] - committingAt[warmUpWrites]));
        }
    }

    private long[] write(ConfigurableApplicationContext writer) {
        JdbcTemplate jdbc = writer.getBean(JdbcTemplate.class);
        TransactionTemplate transaction = writer.getBean(TransactionTemplate.class);
        FreshetCache<Long, String> cache = open(writer.getBean(Freshet.class));
        jdbc.execute("DROP TABLE IF EXISTS item; CREATE TABLE item (id bigint PRIMARY KEY, price integer)");
        jdbc.update("INSERT INTO item SELECT generate_series(0, ?), 1", writes);
        long[] committingAt = new long[writes];
        long start = System.nanoTime();
        for (int i = 0; i < writes; i++) {
            int key = i;
            LockSupport.parkNanos(start + key * 1_000_000_000L / perSecond - System.nanoTime());
            transaction.executeWithoutResult(status -> {
                jdbc.update("UPDATE item SET price = price + 1 WHERE id = ?", key);
                cache.invalidate((long) key);
                committingAt[key] = System.nanoTime();
            });
        }
        return committingAt;
    }

    private void printRow(Histogram micros, double achieved) {
        System.out.printf(
                Locale.ROOT,
                "| %,d | %,.0f | %,d | %.1f | %.1f | %.1f | %.1f |%n",
                perSecond,
                achieved,
                micros.getTotalCount(),
                micros.getValueAtPercentile(50) / 1e3,
                micros.getValueAtPercentile(99) / 1e3,
                micros.getValueAtPercentile(99.9) / 1e3,
                micros.getMaxValue() / 1e3);
    }
}
