package io.freshet.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.Read;
import io.freshet.Source;
import io.freshet.setup.Connections;
import io.freshet.spring.annotation.CacheFilter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;

/** {@code spring.cache.type=none}. */
class SwitchedOffTest {
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withUserConfiguration(Counting.class, Shop.Application.class)
            .withPropertyValues("spring.cache.type=none");
    private final ApplicationContextRunner withoutDatabase = application.withPropertyValues(
            "spring.autoconfigure.exclude=" + DataSourceAutoConfiguration.class.getName());

    @Test
    void methodsJustRunAndNoServerIsAsked() throws IOException {
        try (ServerSocketChannel server =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            String address = "127.0.0.1:" + server.socket().getLocalPort();
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            application
                    .withPropertyValues(
                            "spring.datasource.url=jdbc:postgresql://" + address + "/shop",
                            "spring.data.redis.url=redis://" + address,
                            "spring.kafka.bootstrap-servers=" + address)
                    .run(context -> {
                        Counting counting = context.getBean(Counting.class);

                        assertThat(List.of(
                                        counting.byDefaultManager(),
                                        counting.byDefaultManager(),
                                        counting.byFreshet(),
                                        counting.byFreshet()))
                                .containsExactly(1, 2, 3, 4);
                        assertThat(context).doesNotHaveBean(Connections.class).doesNotHaveBean(OwnPool.class);
                        Set<Thread> started =
                                new HashSet<>(Thread.getAllStackTraces().keySet());
                        started.removeAll(before);
                        assertThat(started).noneMatch(thread -> thread.getName().matches("(freshet|kafka|lettuce).*"));
                    });
            server.configureBlocking(false);
            assertThat(server.accept()).isNull();
        }
    }

    @Test
    void typedCachesAlwaysLoadEvenWithoutADatabase() {
        withoutDatabase.run(context -> {
            assertThat(context).doesNotHaveBean(DataSource.class);
            FreshetCache<Long, Integer> cache = context.getBean(Freshet.class).cache("c", Long.class, Integer.class);
            AtomicInteger calls = new AtomicInteger();

            cache.put(1L, 0).version();
            assertThat(cache.get(1L)).isNull();
            assertThat(cache.get(1L, id -> calls.incrementAndGet())).isEqualTo(1);
            assertThat(cache.async().get(1L, id -> completedFuture(calls.incrementAndGet())))
                    .isCompletedWithValue(2);
            cache.update(1L, calls::incrementAndGet);
            assertThat(calls).hasValue(3);
            assertThat(cache.getAll(List.of(3L, 2L, 1L), ids -> Map.of(1L, 10, 3L, 30)))
                    .containsExactly(entry(3L, 30), entry(1L, 10));
            assertThat(cache.readAll(List.of(2L), ids -> Map.of(), null))
                    .containsExactly(entry(2L, new Read<>(null, Source.DATABASE)));
            assertThat(cache.async().getAll(List.of(1L), ids -> {
                        throw new IllegalStateException();
                    }))
                    .isCompletedExceptionally();
        });
    }

    static class Filtered {
        @Cacheable("filtered")
        @CacheFilter("noSuchBean")
        public String find(long id) {
            return "found";
        }
    }

    @Test
    void aFilterIsIgnored() {
        withoutDatabase
                .withBean(Filtered.class)
                .run(context ->
                        assertThat(context.getBean(Filtered.class).find(1)).isEqualTo("found"));
    }

    @Test
    void theApplicationsOwnManagerStillCaches() {
        withoutDatabase
                .withBean("cacheManager", CacheManager.class, ConcurrentMapCacheManager::new)
                .run(context -> {
                    Counting counting = context.getBean(Counting.class);

                    assertThat(counting.byDefaultManager()).isEqualTo(counting.byDefaultManager());
                    assertThat(counting.byFreshet()).isLessThan(counting.byFreshet());
                });
    }
}
