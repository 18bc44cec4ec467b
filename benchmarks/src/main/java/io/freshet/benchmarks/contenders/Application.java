package io.freshet.benchmarks.contenders;

import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.Freshness;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** A Spring Boot application with the starter and with metrics on. System properties name its servers. */
@EnableAutoConfiguration
public class Application {

    /** About the size of a small row as JSON. */
    public static final String VALUE = "x".repeat(300);

    private static final int BATCH = 1000;
    private static final Duration CATCH_UP_LIMIT = Duration.ofMinutes(15);

    public static ConfigurableApplicationContext start(Map<String, Object> settings, Class<?>... beans) {
        return new SpringApplicationBuilder(Application.class)
                .sources(beans)
                .web(WebApplicationType.NONE)
                .properties("spring.main.banner-mode=off", "logging.level.root=error")
                .properties(settings)
                .run();
    }

    /** Puts the first keys into the cache, without the database. */
    public static <K> void preload(FreshetCache<K, String> cache, int count, IntFunction<K> key) {
        for (int from = 0; from < count; from += BATCH) {
            List<K> keys = IntStream.range(from, Math.min(count, from + BATCH))
                    .mapToObj(key)
                    .toList();
            cache.readAll(
                    keys, missing -> missing.stream().collect(Collectors.toMap(same -> same, same -> VALUE)), null);
        }
    }

    /** Waits until the node is fresh as of now. The check runs meanwhile, and may throw. */
    public static void catchUp(Freshet node, Runnable check) {
        long began = System.nanoTime();
        for (long waited = 0; ; waited = System.nanoTime() - began) {
            check.run();
            Freshness freshness = node.freshness();
            if (!freshness.degraded() && freshness.lag().toNanos() < waited) {
                return;
            }
            if (waited > CATCH_UP_LIMIT.toNanos()) {
                throw new IllegalStateException("The node did not catch up: " + freshness);
            }
            LockSupport.parkNanos(10_000_000);
        }
    }

    @Bean
    MeterRegistry meterRegistry() {
        return new SimpleMeterRegistry();
    }
}
