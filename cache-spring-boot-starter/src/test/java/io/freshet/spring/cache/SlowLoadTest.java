package io.freshet.spring.cache;

import static io.freshet.testing.Await.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.freshet.spring.annotation.CacheEvictTags;
import io.freshet.spring.annotation.CacheTags;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.jdbc.core.simple.JdbcClient;
import reactor.core.publisher.Mono;

/** B's loader has read the row and stalls, and A changes it. The old value must reach only the caller who loaded it. */
class SlowLoadTest extends TwoNodes {
    private static final ThreadLocal<Gate> DECODING = new ThreadLocal<>();

    /** Decoding runs the constructor, so it can hold up a reply from Redis on its way into L1. */
    record Name(String text) {
        Name {
            if (DECODING.get() != null) {
                DECODING.get().pass(text);
            }
        }
    }

    @CacheConfig("raced")
    static class Items {
        private final JdbcClient jdbc;

        Items(JdbcClient jdbc) {
            this.jdbc = jdbc;
        }

        public String select(long id) {
            return jdbc.sql("SELECT name FROM item WHERE id = ?")
                    .param(id)
                    .query(String.class)
                    .single();
        }

        private String update(long id) {
            jdbc.sql("UPDATE item SET name = 'new' WHERE id = ?").param(id).update();
            return "new";
        }

        @Cacheable(key = "#id")
        @CacheTags("'raced ' + #id")
        public String plain(long id, Gate gate) {
            return gate.pass(select(id));
        }

        @Cacheable(
                cacheNames = {"raced", "raced-too"},
                key = "#id")
        @CacheTags("'raced ' + #id")
        public String twice(long id, Gate gate) {
            return gate.pass(select(id));
        }

        @Cacheable(key = "#id")
        @CacheTags("'raced ' + #id")
        public Mono<String> mono(long id, Gate gate) {
            return Mono.fromFuture(gate.passLater(select(id)));
        }

        @Cacheable
        @CacheTags("'raced ' + #id")
        public Name name(long id) {
            DECODING.remove();
            return new Name(select(id));
        }

        @CacheEvict({"raced", "raced-too"})
        public void evict(long id) {
            update(id);
        }

        @CacheEvict(
                cacheNames = {"raced", "raced-too"},
                allEntries = true)
        public void clear(long id) {
            update(id);
        }

        @CachePut({"raced", "raced-too"})
        public String refresh(long id) {
            return update(id);
        }

        @CacheEvictTags("'raced ' + #id")
        public void evictTag(long id) {
            update(id);
        }
    }

    private final Items onA = a.create(Items.class);
    private final Items onB = b.create(Items.class);
    private final Gate gate = new Gate();
    private final Gate open = new Gate();
    private long id;

    @BeforeEach
    void insert() {
        id = newId();
        a.jdbc.sql("INSERT INTO item VALUES (?, 'old')").param(id).update();
        open.open();
    }

    private String read(String method, Items node, Gate loading) {
        return switch (method) {
            case "plain" -> node.plain(id, loading);
            case "twice" -> node.twice(id, loading);
            default -> node.mono(id, loading).block();
        };
    }

    private void write(String method) {
        switch (method) {
            case "evict" -> onA.evict(id);
            case "clear" -> onA.clear(id);
            case "refresh" -> onA.refresh(id);
            default -> onA.evictTag(id);
        }
        settle();
    }

    static Stream<Arguments> readsAndWrites() {
        return Stream.of("plain", "twice", "mono")
                .flatMap(read -> Stream.of("evict", "clear", "refresh", "tag").map(write -> arguments(read, write)));
    }

    @ParameterizedTest
    @MethodSource("readsAndWrites")
    void theOldValueEntersNeitherLevel(String read, String write) {
        CompletableFuture<String> stalled = elsewhere(() -> read(read, onB, gate));
        gate.awaitArrivals(1);
        write(write);

        gate.open();

        assertThat(stalled.join()).isEqualTo("old");
        assertThat(read(read, onA, open)).isEqualTo("new");
        assertThat(read(read, onB, open)).isEqualTo("new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"evict", "clear", "refresh", "tag"})
    void aSecondReaderDoesNotShareIt(String write) {
        var unused = elsewhere(() -> onB.plain(id, gate));
        gate.awaitArrivals(1);
        write(write);
        CompletableFuture<String> second = waiting(() -> onB.plain(id, open));

        gate.open();

        assertThat(second.join()).isEqualTo("new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"evict", "clear", "refresh", "tag"})
    void aDelayedReplyFromRedisDoesNotBringItBack(String write) {
        CompletableFuture<Name> delayed;
        // The reader may be too early for the fill, and load instead.
        do {
            insert();
            onA.name(id);
            // Redis answers this after the fill, so the reader does not stall while it leads a wait for A's lock.
            assertThat(a.cache("raced").get("no such key")).isNull();
            CompletableFuture<Name> read = elsewhere(() -> {
                DECODING.set(gate);
                return onB.name(id);
            });
            until("the reader has a reply", () -> read.isDone() || gate.arrivals() > 0);
            delayed = read;
        } while (delayed.isDone());
        write(write);
        assertThat(onB.name(id).text()).isEqualTo("new");

        gate.open();
        delayed.join();

        assertThat(onB.name(id).text()).isEqualTo("new");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBarePutAfterAnOvertakenMissIsNotKept(boolean sameThread) {
        Cache cache = b.cache("raced");
        assertThat(sameThread ? cache.get(id) : cache.retrieve(id).join()).isNull();
        String old = onB.select(id);
        write("evict");

        if (sameThread) {
            cache.put(id, old);
        } else {
            CompletableFuture.runAsync(() -> cache.put(id, old), job -> new Thread(job).start())
                    .join();
        }

        assertThat(onB.plain(id, open)).isEqualTo("new");
        settle();
        assertThat(onA.plain(id, open)).isEqualTo("new");
    }
}
