package io.freshet.spring.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;

class CacheableTest extends OnEachProvider {
    static class Results extends Counted {
        @Cacheable("plain")
        public int plain(long id) {
            return run();
        }

        @Cacheable(cacheNames = "synced", sync = true)
        public int synced(long id) {
            return run();
        }

        @Cacheable("void")
        public void nothing() {
            run();
        }

        @Cacheable("null")
        public String none() {
            return run(null);
        }

        @Cacheable(cacheNames = "synced-null", sync = true)
        public String syncedNone() {
            return run(null);
        }

        @Cacheable(cacheNames = "optional", unless = "#result == 'vetoed'")
        public Optional<String> optional(String value) {
            return run(Optional.ofNullable(value));
        }

        @Cacheable(cacheNames = "synced-optional", sync = true)
        public Optional<String> syncedOptional(String value) {
            return run(Optional.ofNullable(value));
        }

        @Cacheable(cacheNames = "conditional", condition = "#id > 0", unless = "#result == 3")
        public int conditional(long id) {
            return run();
        }

        @Cacheable({"near", "far"})
        public int twice(long id) {
            return run();
        }

        @Caching(
                cacheable = {
                    @Cacheable(cacheNames = "by-id", key = "#id"),
                    @Cacheable(cacheNames = "by-name", key = "#name", unless = "#name == 'vetoed'")
                })
        public int either(long id, String name) {
            return run();
        }

        @Cacheable(cacheNames = "failing", key = "0")
        public int failing(Throwable failure) throws Throwable {
            throw run(failure);
        }

        @Cacheable(cacheNames = "failing", key = "0", sync = true)
        public int syncedFailing(Throwable failure) throws Throwable {
            throw run(failure);
        }

        @Cacheable(cacheNames = "emptying", key = "#ids.size()")
        public int emptying(List<Long> ids) {
            ids.clear();
            return run();
        }

        @Cacheable(cacheNames = "generated", keyGenerator = "firstArgument")
        public int generated(long id, String ignored) {
            return run();
        }

        @Cacheable(cacheNames = "whole-call", keyGenerator = "wholeCall")
        public int one(long id) {
            return run();
        }

        @Cacheable(cacheNames = "whole-call", keyGenerator = "wholeCall")
        public int other(long id) {
            return run();
        }

        @Cacheable(cacheResolver = "byFirstArgument", key = "#id")
        public int resolved(String cache, long id) {
            return run();
        }

        @Cacheable(cacheNames = "managed", cacheManager = "cacheManager")
        public int managed() {
            return run();
        }

        @Cacheable("preloaded")
        public List<String> preloaded(long id) {
            return run(List.of("loaded"));
        }
    }

    private Results results;

    @BeforeEach
    void create() {
        results = provider.create(Results.class);
    }

    @Test
    void aMethodRunsOnceForEachKey() {
        assertThat(List.of(results.plain(1), results.plain(2), results.plain(1)))
                .containsExactly(1, 2, 1);
        assertThat(List.of(results.synced(1), results.synced(2), results.synced(1)))
                .containsExactly(3, 4, 3);
        assertThat(provider.cache("plain").get(2L, Integer.class)).isEqualTo(2);
    }

    @Test
    void voidAndNullAreCached() {
        for (int i = 0; i < 2; i++) {
            results.nothing();
            assertThat(results.none()).isNull();
            assertThat(results.syncedNone()).isNull();
        }
        assertThat(results.runs()).isEqualTo(3);
    }

    @Test
    void anOptionalIsCachedAndJudgedByItsContent() {
        for (int i = 0; i < 2; i++) {
            assertThat(results.optional("x")).contains("x");
            assertThat(results.optional(null)).isEmpty();
            assertThat(results.syncedOptional("x")).contains("x");
            assertThat(results.syncedOptional(null)).isEmpty();
            assertThat(results.optional("vetoed")).contains("vetoed");
        }
        assertThat(results.runs()).isEqualTo(6);
        assertThat(provider.cache("optional").get("x", String.class)).isEqualTo("x");
    }

    @Test
    void aConditionSkipsTheCacheAndUnlessSkipsTheFill() {
        provider.cache("conditional").put(0L, -1);

        assertThat(LongStream.of(0, 0, 1, 1, 1).mapToInt(results::conditional)).containsExactly(1, 2, 3, 4, 4);
    }

    @Test
    void aMissFillsEveryCacheAndAHitFillsNone() {
        provider.cache("far").put(2L, -1);

        assertThat(List.of(results.twice(1), results.twice(1), results.twice(2)))
                .containsExactly(1, 1, -1);
        assertThat(provider.cache("near").get(1L, Integer.class)).isEqualTo(1);
        assertThat(provider.cache("far").get(1L, Integer.class)).isEqualTo(1);
        assertThat(provider.cache("near").get(2L)).isNull();
    }

    @Test
    void eachOfSeveralOperationsHasItsOwnKeyAndVeto() {
        assertThat(results.either(1, "x")).isEqualTo(1);
        assertThat(results.either(1, "y")).isEqualTo(1);
        assertThat(results.either(2, "x")).isEqualTo(1);
        assertThat(results.either(3, "vetoed")).isEqualTo(2);
        assertThat(results.either(3, "z")).isEqualTo(2);
        assertThat(results.either(4, "vetoed")).isEqualTo(3);
    }

    @Test
    void whatAMethodThrowsReachesTheCallerAndIsNotCached() {
        for (Throwable failure : List.of(
                new IOException(),
                new IllegalStateException(),
                new LinkageError(),
                new CompletionException(new IOException()),
                new CancellationException())) {
            assertThatThrownBy(() -> results.failing(failure)).isSameAs(failure);
            assertThatThrownBy(() -> results.syncedFailing(failure)).isSameAs(failure);
        }
    }

    @Test
    void theKeyIsTakenBeforeTheMethodChangesItsArguments() {
        assertThat(results.emptying(new ArrayList<>(List.of(1L)))).isEqualTo(1);
        assertThat(results.emptying(new ArrayList<>(List.of(1L)))).isEqualTo(1);
    }

    @Test
    void aNamedGeneratorMakesTheKey() {
        assertThat(List.of(results.generated(1, "x"), results.generated(1, "y")))
                .containsExactly(1, 1);
    }

    @Test
    void aGeneratorMayPutTheMethodIntoTheKey() {
        assertThat(List.of(results.one(1), results.other(1), results.one(1), results.one(2)))
                .containsExactly(1, 2, 1, 3);
    }

    @Test
    void aNamedResolverOrManagerChoosesTheCache() {
        assertThat(Stream.of("north", "south", "north").map(cache -> results.resolved(cache, 1)))
                .containsExactly(1, 2, 1);
        assertThat(List.of(results.managed(), results.managed())).containsExactly(3, 3);
    }

    @Test
    void aMethodGetsWhatWasPutDirectly() {
        provider.cache("preloaded").put(1L, new ArrayList<>(List.of("put")));

        assertThat(results.preloaded(1)).containsExactly("put");
    }
}
