package io.freshet.spring;

import io.freshet.Freshet;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;

/** Warms the caches. Boot calls runners once every singleton has started, and reports readiness only after them. */
final class WarmUpRunner implements ApplicationRunner {
    private static final Logger LOG = LoggerFactory.getLogger(WarmUpRunner.class);
    private static final Duration LIMIT = Duration.ofSeconds(30);

    private final Freshet freshet;

    WarmUpRunner(Freshet freshet) {
        this.freshet = freshet;
    }

    @Override
    public void run(ApplicationArguments arguments) {
        long began = System.nanoTime();
        int fetched = freshet.warmUp(LIMIT);
        if (fetched > 0) {
            LOG.info(
                    "Warmed the caches with {} entries from Redis in {} ms",
                    fetched,
                    Duration.ofNanos(System.nanoTime() - began).toMillis());
        }
    }
}
