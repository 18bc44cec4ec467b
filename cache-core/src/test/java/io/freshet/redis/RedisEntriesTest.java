package io.freshet.redis;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.log.Namespace;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Pace;
import io.freshet.runtime.ThreadScheduler;
import io.freshet.shared.SharedEntries.Found;
import io.freshet.shared.Shelf;
import io.freshet.testing.Await;
import io.freshet.testing.Link;
import io.freshet.testing.Servers;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A read at a pace that does not block. */
class RedisEntriesTest {

    private final Namespace namespace = new Namespace("paced");
    private final Link link = Servers.shared().redis().link();
    private final Redis redis = new Redis(
            List.of(RedisURI.create(Servers.shared().redis().uri(link))),
            false,
            SslOptions.create(),
            namespace,
            Clock.system(),
            new ThreadScheduler());

    @BeforeEach
    void awaitRedis() {
        Await.until("Redis is in use", redis::isAvailable);
    }

    @AfterEach
    void stop() {
        redis.close();
        link.close();
    }

    private CompletableFuture<Map<String, Found>> read(Executor executor) {
        return new RedisEntries(redis, namespace)
                .read(new Shelf(1, "items", 0, 0), List.of("1", "2"), null, Pace.resumingOn(executor));
    }

    @Test
    void aSilentRedisIsAMissThatTheCallerDoesNotWaitFor() throws Exception {
        BlockingQueue<Runnable> resumptions = new LinkedBlockingQueue<>();
        link.silence();

        CompletableFuture<Map<String, Found>> read = read(resumptions::add);

        assertThat(read).isNotDone();
        resumptions.poll(60, SECONDS).run();
        assertThat(read).isCompletedWithValue(Map.of());
        assertThat(read(resumptions::add)).isCompletedWithValue(Map.of());
    }

    @Test
    void aClosedConnectionIsAMiss() throws Exception {
        link.cut();

        assertThat(read(Runnable::run).get(60, SECONDS)).isEmpty();
    }

    @Test
    void anExecutorThatRefusesDoesNotFailTheRead() throws Exception {
        Executor full = job -> {
            throw new RejectedExecutionException();
        };

        assertThat(read(full).get(60, SECONDS).values()).allMatch(found -> found.entry() == null);
    }
}
