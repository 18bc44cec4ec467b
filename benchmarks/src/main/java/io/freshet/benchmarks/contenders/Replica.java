package io.freshet.benchmarks.contenders;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import javax.sql.DataSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/** A Spring Boot application with one contender's caches. System properties name its servers. */
public final class Replica implements AutoCloseable {
    public static final int NO_L1 = 0;

    private final ConfigurableApplicationContext application;
    private final Caches caches;
    private final JdbcTemplate jdbc;
    private final TransactionTemplate transactions;
    private final TimedCommits commits;

    /** Notes when the database has answered a commit, which is before any contender acts on it. */
    static final class TimedCommits extends JdbcTransactionManager {
        volatile long last;

        TimedCommits(DataSource dataSource) {
            super(dataSource);
        }

        @Override
        protected void doCommit(DefaultTransactionStatus status) {
            super.doCommit(status);
            last = System.nanoTime();
        }
    }

    public Replica(Contender contender, int l1Entries) {
        application = Application.start(settings(contender, l1Entries), TimedCommits.class);
        caches = contender.connect(application, l1Entries);
        jdbc = application.getBean(JdbcTemplate.class);
        transactions = application.getBean(TransactionTemplate.class);
        commits = application.getBean(TimedCommits.class);
    }

    /** Freshet has its defaults, but for the size of its L1. */
    private static Map<String, Object> settings(Contender contender, int l1Entries) {
        if (contender != Contender.FRESHET) {
            return Map.of("spring.cache.type", "none");
        }
        return l1Entries == NO_L1
                ? Map.of("freshet.defaults.levels", "l2")
                : Map.of(
                        "freshet.defaults.l1-entries",
                        l1Entries,
                        "freshet.defaults.l1-size",
                        Math.max(2048L * l1Entries, 64 << 20) + "B");
    }

    public <K> ProductCache<K> open(String name, Class<K> keyType) {
        return caches.open(name, keyType);
    }

    /** Gives the table of products the ids from 0, each at a price of 0. */
    public void stock(int products) {
        jdbc.execute("DROP TABLE IF EXISTS product; CREATE TABLE product (id bigint PRIMARY KEY, cents bigint)");
        jdbc.update("INSERT INTO product SELECT generate_series(0, ?), 0", products - 1);
        jdbc.execute("VACUUM ANALYZE product");
    }

    public Product load(long id) {
        return Product.of(
                id, requireNonNull(jdbc.queryForObject("SELECT cents FROM product WHERE id = ?", Long.class, id)));
    }

    /** Raises a price by one cent, in a transaction that invalidates it. */
    public void reprice(ProductCache<Long> cache, long id) {
        transactions.executeWithoutResult(status -> {
            jdbc.update("UPDATE product SET cents = cents + 1 WHERE id = ?", id);
            cache.invalidate(id);
        });
    }

    public long lastCommitNanos() {
        return commits.last;
    }

    @Override
    public void close() {
        caches.close();
        application.close();
    }
}
