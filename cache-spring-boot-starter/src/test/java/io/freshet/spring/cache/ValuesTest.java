package io.freshet.spring.cache;

import static io.freshet.testing.Await.until;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class ValuesTest extends TwoNodes {
    record Dto(long id, String name) {}

    sealed interface Payment {}

    record Card(String number) implements Payment {}

    static class Account {
        String owner = "original";
    }

    record Connected(Thread thread) {}

    @CacheConfig("values")
    static class Samples extends Counted {
        private static final Dto DTO = new Dto(1, "one");

        @Cacheable
        public List<Dto> list(long id) {
            return run(List.of(DTO));
        }

        @Cacheable
        public Collection<? extends Dto> streamed(long id) {
            return run(Stream.of(DTO, null).toList());
        }

        @Cacheable
        public Set<Dto> set(long id) {
            return run(new HashSet<>(Set.of(DTO)));
        }

        @Cacheable
        public Map<Long, Dto> map(long id) {
            return run(Map.of(1L, DTO));
        }

        @Cacheable
        public Object smallLong(long id) {
            return run(1L);
        }

        @Cacheable
        public double primitive(long id) {
            return run(0.5);
        }

        @Cacheable
        public BigDecimal decimal(long id) {
            return run(new BigDecimal("1.50"));
        }

        @Cacheable
        public byte[] bytes(long id) {
            return run(new byte[] {1, 2});
        }

        @Cacheable
        public Dto[] array(long id) {
            return run(new Dto[] {DTO});
        }

        @Cacheable
        public Payment sealed(long id) {
            return run(new Card("1"));
        }

        @Cacheable
        public Account bean(long id) {
            return run(new Account());
        }

        @Cacheable
        public ZonedDateTime time(long id) {
            return run(ZonedDateTime.parse("2024-02-29T12:00:00.000000001+01:00[Europe/Oslo]"));
        }

        @Cacheable
        public Page<Dto> page(long id) {
            return run(new PageImpl<>(
                    List.of(DTO), PageRequest.of(2, 1, Sort.by("name").descending()), 9));
        }

        @Cacheable
        public Optional<Dto> optional(long id) {
            return run(Optional.of(DTO));
        }

        @Cacheable
        public Optional<Dto> empty(long id) {
            return run(Optional.empty());
        }

        @Cacheable
        public Mono<Dto> mono(long id) {
            return run(Mono.just(DTO));
        }

        @Cacheable
        public Flux<Dto> flux(long id) {
            return run(Flux.just(DTO, DTO));
        }

        @Cacheable
        public CompletionStage<List<Dto>> stage(long id) {
            return run(completedFuture(List.of(DTO)));
        }
    }

    @CacheConfig(cacheResolver = "byFirstArgument")
    static class Values extends Counted {
        @Cacheable(key = "#id")
        public List<Account> accounts(String cache, long id) {
            return run(new ArrayList<>(List.of(new Account())));
        }

        @CachePut(key = "#id")
        public List<Account> save(String cache, long id) {
            return new ArrayList<>(List.of(new Account()));
        }

        @Cacheable(key = "#id")
        public List<Dto> dtos(String cache, long id) {
            return run(List.of(new Dto(id, "dto")));
        }

        @Cacheable(key = "#id")
        public String name(String cache, long id, String row) {
            return run(row);
        }

        @Cacheable(key = "#id", sync = true)
        public Optional<String> optionalName(String cache, long id, String row) {
            return run(Optional.ofNullable(row));
        }

        @Cacheable(key = "#id")
        public Connected connected(String cache, long id) {
            return run(new Connected(Thread.currentThread()));
        }
    }

    private final long id = newId();
    private final Values onA = a.create(Values.class);
    private final Values onB = b.create(Values.class);

    static Stream<Named<BiFunction<Samples, Long, Object>>> samples() {
        return Stream.of(
                Named.of("List.of", Samples::list),
                Named.of("Stream.toList", Samples::streamed),
                Named.of("set", Samples::set),
                Named.of("map", Samples::map),
                Named.of("small Long as Object", Samples::smallLong),
                Named.of("primitive", Samples::primitive),
                Named.of("BigDecimal", Samples::decimal),
                Named.of("bytes", Samples::bytes),
                Named.of("array", Samples::array),
                Named.of("sealed type", Samples::sealed),
                Named.of("bean", (samples, id) -> samples.bean(id).owner),
                Named.of("time", Samples::time),
                Named.of("page", Samples::page),
                Named.of("Optional", Samples::optional),
                Named.of("empty Optional", Samples::empty),
                Named.of("Mono", (samples, id) -> samples.mono(id).block()),
                Named.of("Flux", (samples, id) -> samples.flux(id).collectList().block()),
                Named.of(
                        "stage",
                        (samples, id) -> samples.stage(id).toCompletableFuture().join()));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void anotherNodeGetsAnEqualValueWithoutLoading(BiFunction<Samples, Long, Object> read) {
        Samples cold = b.create(Samples.class);

        long shared = sharedId(a.create(Samples.class), cold, read);

        assertThat(read.apply(cold, shared)).isEqualTo(read.apply(new Samples(), shared));
    }

    @Test
    void aCallersChangesReachNobodyElse() {
        onA.accounts("guarded", id).get(0).owner = "changed on a miss";
        onA.accounts("guarded", id).clear();
        assertThat(onA.accounts("guarded", id))
                .extracting(account -> account.owner)
                .containsExactly("original");

        onA.save("guarded", id).get(0).owner = "changed after a put";
        assertThat(onA.accounts("guarded", id))
                .extracting(account -> account.owner)
                .containsExactly("original");
        assertThat(onA.runs()).isEqualTo(1);
    }

    @Test
    void aValueIsSharedIfItIsImmutableOrTheCacheOptsIn() {
        assertThat(onA.dtos("guarded", id)).isSameAs(onA.dtos("guarded", id));
        assertThat(onA.accounts("sharing", id)).isSameAs(onA.accounts("sharing", id));
    }

    @Test
    void methodsOfDifferentTypesNeverGetEachOthersValues() {
        onA.accounts("guarded", id);

        assertThat(onA.dtos("guarded", id)).containsExactly(new Dto(id, "dto"));
        assertThat(onA.name("guarded", id, "text")).isEqualTo("text");
    }

    @Test
    void absenceIsTheSameOnEveryPathUntilAnInsertEndsIt() {
        assertThat(onB.name("absent", id, null)).isNull();
        assertThat(onB.optionalName("absent", id, "inserted")).isEmpty();
        assertThat(b.cache("absent").get(id).get()).isNull();

        evictBySql("absent", Long.toString(id));
        settle();

        assertThat(onB.optionalName("absent", id, "inserted")).contains("inserted");
        assertThat(onB.name("absent", id, null)).isEqualTo("inserted");
    }

    @Test
    void absenceHasItsOwnShortLife() {
        long present = newId();
        long empty = newId();
        onA.name("forgetful", present, "first");
        onA.name("forgetful", id, null);
        onA.optionalName("forgetful", empty, null);

        for (Values node : List.of(onB, onA)) {
            until("null has expired", () -> node.name("forgetful", id, "found") != null);
            until(
                    "emptiness has expired",
                    () -> node.optionalName("forgetful", empty, "found").isPresent());
        }
        assertThat(onA.name("forgetful", present, "second")).isEqualTo("first");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anUnstorableValueIsReturnedAndReportedOnce(CapturedOutput log) {
        for (long key : List.of(id, id, newId())) {
            assertThat(onA.connected("unstorable", key).thread()).isSameAs(Thread.currentThread());
        }

        assertThat(onA.runs()).isEqualTo(3);
        assertThat(log.getAll().lines().filter(line -> line.contains("cache unstorable")))
                .singleElement()
                .asString()
                .contains("WARN", Connected.class.getName());
    }

    @Test
    void aLocalCacheSharesInvalidationsButNoValues() {
        onA.name("local", id, "on a");
        // Redis gets a node's fills in order.
        sharedId(onA, onB, (node, other) -> node.name("guarded", other, "later"));
        assertThat(onB.name("local", id, "on b")).isEqualTo("on b");
        assertThat(onB.name("local", id, "again")).isEqualTo("on b");

        a.cache("local").evict(id);
        settle();

        assertThat(onB.name("local", id, "new")).isEqualTo("new");
    }

    @Test
    void aRemoteCacheHoldsNothingInMemory() {
        long shared = sharedId(onA, onB, (node, other) -> node.name("remote", other, "old"));
        assertThat(((SpringCache) a.cache("remote")).statistics().size()).isZero();
        assertThat(((SpringCache) b.cache("remote")).statistics().size()).isZero();

        a.cache("remote").evict(shared);
        settle();

        assertThat(onB.name("remote", shared, "new")).isEqualTo("new");
    }

    @Test
    void theNumberOfEntriesIsBounded() {
        LongStream.range(0, 100).forEach(key -> onA.name("small", key, "value"));

        until(
                "ten are left",
                () -> ((SpringCache) a.cache("small")).statistics().size() == 10);
    }
}
