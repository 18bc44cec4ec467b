package io.freshet.benchmarks;

import io.freshet.Codec;
import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.benchmarks.contenders.Application;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * From the moment a write begins to commit until another node stops serving the old value.
 *
 * <p>One thread updates a different row in each transaction, on a fixed schedule.
 */
final class CommitToEviction {

    private final int perSecond;
    private final int warmUpWrites;
    private final int writes;

    CommitToEviction(int perSecond, Duration warmUp, Duration measured) {
        this.perSecond = perSecond;
        this.warmUpWrites = (int) (perSecond * warmUp.toSeconds());
        this.writes = warmUpWrites + (int) (perSecond * measured.toSeconds());
    }

    static FreshetCache<Long, String> open(Freshet freshet) {
        return freshet.cache(Table.ITEMS, KeyCodec.of(Long.class), Codec.text());
    }

    void print(Map<String, String> servers) {
        Map<String, Object> settings = new HashMap<>(servers);
        settings.put("freshet.publisher.enabled", false);
        try (ConfigurableApplicationContext writer = Application.start(settings);
                Evictions evictions = new Evictions(servers, 2, writes)) {
            write(writer, evictions);
            System.out.println(evictions.row(String.format(Locale.ROOT, "%,d", perSecond), warmUpWrites, writes, 1));
        }
    }

    private void write(ConfigurableApplicationContext writer, Evictions evictions) {
        JdbcTemplate jdbc = writer.getBean(JdbcTemplate.class);
        TransactionTemplate transaction = writer.getBean(TransactionTemplate.class);
        FreshetCache<Long, String> cache = open(writer.getBean(Freshet.class));
        jdbc.execute("DROP TABLE IF EXISTS item; CREATE TABLE item (id bigint PRIMARY KEY, price integer)");
        jdbc.update("INSERT INTO item SELECT generate_series(0, ?), 1", writes);
        Evictions.onSchedule(
                perSecond,
                writes,
                key -> transaction.executeWithoutResult(status -> {
                    jdbc.update("UPDATE item SET price = price + 1 WHERE id = ?", key);
                    cache.invalidate((long) key);
                    evictions.startClock(key);
                }));
    }
}
