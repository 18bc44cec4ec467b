package io.freshet.benchmarks;

import static java.util.Objects.requireNonNull;

import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.benchmarks.contenders.Application;
import io.freshet.testing.Server;
import io.freshet.testing.Servers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** What 1 to 30 nodes cost the servers, at rest and under writes. Each node has its defaults, and so a standby publisher. */
record Sizing(Servers servers, Map<String, String> settings, Duration measured) {
    private static final int WRITES_PER_SECOND = 100;

    void print() {
        System.out.printf("""

                | Nodes | Writes/s | Rounds/s | Database: transactions/s | connections | %% of a core | Broker: %% of a core | Redis: %% of a core |
                | --- | --- | --- | --- | --- | --- | --- | --- |%n""");
        Map<String, Object> own = new HashMap<>(settings);
        // The application's pool is not Freshet's cost.
        own.put("spring.datasource.hikari.maximum-pool-size", 1);
        List<ConfigurableApplicationContext> nodes = new ArrayList<>();
        try {
            for (int count : new int[] {1, 10, 30}) {
                while (nodes.size() < count) {
                    nodes.add(Application.start(own));
                }
                // The first is only a warm-up.
                var unused = row(nodes, WRITES_PER_SECOND);
                System.out.println(row(nodes, WRITES_PER_SECOND));
                System.out.println(row(nodes, 0));
            }
        } finally {
            nodes.forEach(ConfigurableApplicationContext::close);
        }
    }

    private String row(List<ConfigurableApplicationContext> nodes, int writesPerSecond) {
        Freshet node = nodes.get(0).getBean(Freshet.class);
        JdbcTemplate jdbc = nodes.get(0).getBean(JdbcTemplate.class);
        FreshetCache<Long, String> cache = CommitToEviction.open(node);
        Consumer<Duration> work = length -> {
            long end = System.nanoTime() + length.toNanos();
            Evictions.onSchedule(
                    writesPerSecond, (int) (writesPerSecond * length.toSeconds()), key -> cache.invalidate((long) key));
            LockSupport.parkNanos(end - System.nanoTime());
        };
        work.accept(Duration.ofSeconds(3));
        double[] before = counters(node, jdbc);
        long began = System.nanoTime();
        work.accept(measured);
        double seconds = (System.nanoTime() - began) / 1e9;
        double[] after = counters(node, jdbc);
        Arrays.setAll(after, i -> (after[i] - before[i]) / seconds);
        long connections = ofDatabase(jdbc, "numbackends") - nodes.size();
        return String.format(
                Locale.ROOT,
                "| %d | %d | %.0f | %,.0f | %d | %.1f | %.1f | %.1f |",
                nodes.size(),
                writesPerSecond,
                after[0],
                after[1],
                connections,
                after[2],
                after[3],
                after[4]);
    }

    private double[] counters(Freshet node, JdbcTemplate jdbc) {
        return new double[] {
            requireNonNull(node.freshness().applied()).number(),
            ofDatabase(jdbc, "xact_commit"),
            percentSeconds(servers.postgres()),
            percentSeconds(servers.kafka()),
            percentSeconds(servers.redis())
        };
    }

    private static long ofDatabase(JdbcTemplate jdbc, String column) {
        return requireNonNull(jdbc.queryForObject(
                "SELECT " + column + " FROM pg_stat_database WHERE datname = current_database()", Long.class));
    }

    private static double percentSeconds(Server server) {
        return server.processorTime().toMillis() / 10.0;
    }
}
