package io.freshet.spring.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.spring.annotation.CacheEvictEach;
import io.freshet.spring.annotation.CacheableEach;
import jakarta.annotation.PostConstruct;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.support.CompositeCacheManager;
import org.springframework.context.annotation.Bean;
import reactor.core.publisher.Mono;

/** An application that keeps its own {@link CacheManager}, and moves to Freshet one cache at a time. */
class OwnManagerTest extends TwoNodes {
    private static final String FRESHET = FreshetCacheManager.BEAN_NAME;
    private static final CacheManager OLD = new ConcurrentMapCacheManager("old");

    static class Configuration implements CachingConfigurer {
        @Bean
        @Override
        public CacheManager cacheManager() {
            return OLD;
        }

        @Bean
        CacheManager composite(@Qualifier(FRESHET) CacheManager freshet) {
            return new CompositeCacheManager(OLD, freshet);
        }
    }

    static class Items extends Counted {
        @Cacheable("old")
        public int old(long id) {
            return run();
        }

        @Cacheable(cacheNames = "moved", cacheManager = FRESHET)
        public int moved(long id) {
            return run();
        }

        @CacheableEach(cache = "moved", cacheManager = FRESHET)
        public Map<Long, Integer> movedInBulk(List<Long> ids) {
            return Map.of(ids.get(0), run());
        }

        @CacheEvictEach(cache = "moved", keys = "#ids", cacheManager = FRESHET)
        public void deleteMoved(List<Long> ids) {}

        @CacheableEach(cache = "old")
        public Map<Long, Integer> oldInBulk(List<Long> ids) {
            return Map.of();
        }

        @CacheEvict("old")
        public void fail(long id) throws IOException {
            throw new IOException();
        }

        @Caching(evict = {@CacheEvict("old"), @CacheEvict(cacheNames = "moved", cacheManager = FRESHET)})
        public void deleteBoth(long id) {
            run();
        }

        @Cacheable(cacheNames = "moved", cacheManager = FRESHET)
        @CachePut("old")
        public int readAndPut(long id) {
            return run();
        }
    }

    @CacheConfig(cacheManager = "composite")
    static class Composite extends Counted {
        @Cacheable("moved")
        public int moved(long id) {
            return run();
        }

        @CacheableEach(cache = "moved")
        public Map<Long, Integer> movedInBulk(List<Long> ids) {
            return Map.of(ids.get(0), run());
        }

        @Cacheable({"old", "moved"})
        public int both(long id) {
            return run();
        }

        @Cacheable({"old", "moved"})
        public Mono<Integer> bothLater(long id) {
            return Mono.fromSupplier(this::run);
        }

        @CachePut({"old", "moved"})
        public int save(long id) {
            return run();
        }
    }

    record Declared(String name) {}

    static class Early {
        @CacheEvict(cacheNames = "early", cacheManager = FRESHET)
        public void migrate(long id) {}

        @CachePut(cacheNames = "early", cacheManager = FRESHET, key = "#id")
        public String seed(long id) {
            return "seeded";
        }

        @Cacheable(cacheNames = "declared-early", cacheManager = FRESHET)
        public List<Declared> neverCalled() {
            return List.of();
        }
    }

    static class Migration {
        private final Early early;

        Migration(Early early) {
            this.early = early;
        }

        @PostConstruct
        void run() {
            early.migrate(1);
            early.seed(2);
        }
    }

    private static App app;

    private final long id = newId();
    private final Items items = app.create(Items.class);
    private final Composite composite = app.create(Composite.class);

    @BeforeAll
    static void start() {
        b.cache("early").get(1, () -> "stale");
        b.cache("early").get(2, () -> "stale");
        app = another(Configuration.class, Early.class, Migration.class);
        app.catchUp();
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    private void evictElsewhere() {
        a.cache("moved").evict(id);
        app.catchUp();
    }

    @Test
    void aWriteDuringStartUpReachesOtherNodes() {
        settle();

        assertThat(b.cache("early").get(1)).isNull();
        assertThat(b.cache("early").get(2, String.class)).isNotEqualTo("stale");
    }

    @Test
    void declaredCachesExistBeforeTheirFirstUse() {
        assertThat(app.caches().getCacheNames()).contains("declared-early");
    }

    @Test
    void onlyTheCacheThatNamesFreshetMoves() {
        assertThat(List.of(items.old(id), items.moved(id), items.old(id), items.moved(id)))
                .containsExactly(1, 2, 1, 2);
        assertThat(OLD.getCache("old").get(id, Integer.class)).isEqualTo(1);
        assertThat(app.caches().getCacheNames()).doesNotContain("old");
        assertThat(announced("moved")).doesNotContain(Long.toString(id));
        assertThatThrownBy(() -> items.fail(id)).isInstanceOf(IOException.class);

        evictElsewhere();

        assertThat(List.of(items.old(id), items.moved(id))).containsExactly(1, 3);
    }

    @Test
    void aCompositeManagerLeadsToFreshet() {
        assertThat(List.of(
                        composite.moved(id), composite.movedInBulk(List.of(id)).get(id)))
                .containsExactly(1, 1);
        assertThat(announced("moved")).doesNotContain(Long.toString(id));

        evictElsewhere();

        assertThat(composite.moved(id)).isEqualTo(2);
    }

    @Test
    void oneMethodReadsAndWritesBothKinds() {
        assertThat(List.of(composite.both(id), composite.both(id), items.old(id), items.moved(id)))
                .containsOnly(1);

        composite.save(id);
        assertThat(List.of(items.old(id), items.moved(id))).containsOnly(2);

        items.deleteBoth(id);
        assertThat(List.of(items.old(id), items.moved(id))).containsExactly(2, 3);
        assertThat(announced("moved")).filteredOn(Long.toString(id)::equals).hasSize(2);
    }

    @Test
    void aMonoFillsBothKinds() {
        assertThat(List.of(composite.bothLater(id).block(), items.old(id), items.moved(id)))
                .containsOnly(1);
        assertThat(items.runs()).isZero();
    }

    @Test
    void aForeignPutRunsTheMethodDespiteAHit() {
        items.moved(id);

        assertThat(List.of(items.readAndPut(id), items.old(id))).containsOnly(2);
    }

    @Test
    void bulkAnnotationsNameTheirManagerToo() {
        assertThat(List.of(items.moved(id), items.movedInBulk(List.of(id)).get(id)))
                .containsOnly(1);

        items.deleteMoved(List.of(id));

        assertThat(items.moved(id)).isEqualTo(2);
        assertThatIllegalStateException()
                .isThrownBy(() -> items.oldInBulk(List.of(id)))
                .withMessageContainingAll("oldInBulk", FRESHET);
    }
}
