package io.freshet.spring.cache;

import static io.freshet.testing.Await.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.freshet.Freshet;
import io.freshet.spring.annotation.CacheTags;
import io.freshet.spring.annotation.CacheableEach;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Methods that run on Freshet's threads: for a timeout in the cache "moved", and for a refresh in "expiring". */
class OtherThreadsTest extends TwoNodes {
    static class Query {
        public volatile long id = newId();
    }

    static class Service extends Counted {
        @Cacheable(cacheNames = "moved", key = "@tenant.carried() + #id")
        public String carried(long id) {
            return run(Tenants.CARRIED.get());
        }

        @Cacheable(cacheNames = "moved", key = "@tenant.carried() + #id")
        @CacheTags("@tenant.carried() + #id")
        public CompletableFuture<String> carriedLater(long id, Gate gate) {
            return gate.passLater(run(Tenants.CARRIED.get()));
        }

        @Cacheable(cacheNames = "expiring", key = "@tenant.carried() + #id")
        public String refreshed(long id) {
            return Tenants.CARRIED.get() + run();
        }

        @Cacheable(cacheNames = "moved", key = "'' + @tenant.left() + #id")
        public int left(long id) {
            return run();
        }

        @Cacheable(cacheNames = "moved", key = "@tenant.left()")
        public int onlyLeft() {
            return run();
        }

        @Cacheable(cacheResolver = "byLeftTenant")
        public int resolved(long id) {
            return run();
        }

        @Cacheable(cacheNames = "moved", key = "#query.id")
        public long find(Query query, Gate gate) {
            return gate.pass(query).id;
        }

        @Cacheable(cacheNames = "moved", key = "#query.id")
        public CompletableFuture<Long> findLater(Query query, Gate gate) {
            return gate.passLater(query).thenApply(same -> same.id);
        }

        @Cacheable(
                cacheNames = {"moved", "second"},
                key = "#query.id")
        public long findInBoth(Query query, Gate gate) {
            return gate.pass(query).id;
        }

        @CacheableEach(cache = "moved")
        public Map<Long, Long> findAll(List<Long> ids, long[] scope) {
            scope[0]++;
            return Map.of(ids.get(0), 1L);
        }

        @CacheableEach(cache = "moved")
        public Map<Long, String> carriedAll(List<Long> ids) {
            return Map.of(ids.get(0), Tenants.CARRIED.get());
        }

        @Cacheable(
                cacheNames = {"also-expiring", "expiring"},
                key = "#id")
        public int inTwoCaches(long id, Gate gate) {
            return runs() == 0 ? run() : gate.pass(run());
        }

        @Cacheable(cacheNames = "expiring", key = "#id")
        public Mono<String> mono(long id, Gate gate) {
            return Mono.deferContextual(context -> {
                int run = run();
                String value = context.<String>get("user") + run;
                return run == 1 ? Mono.just(value) : Mono.fromFuture(gate.passLater(value));
            });
        }

        @Cacheable(cacheNames = "expiring", key = "#id")
        public Flux<String> flux(long id, Gate gate) {
            return mono(id, gate).flatMapMany(value -> Flux.just(value, "more"));
        }
    }

    private final Service service = a.create(Service.class);
    private final long id = newId();
    private final Gate gate = new Gate();

    @AfterEach
    void leave() {
        gate.open();
        Tenants.CARRIED.remove();
        Tenants.LEFT.remove();
    }

    private static void assertRefused(Runnable read) {
        Throwable thrown = catchThrowable(read::run);
        assertThat(thrown).hasMessageContaining("TaskDecorator").hasMessageContaining("OtherThreadsTest$Service");
        assertThat(thrown.getMessage()).doesNotContain("acme").doesNotContainPattern("[0-9]{7}");
    }

    @Test
    void aDecoratorCarriesTheTenantToALoad() {
        Tenants.CARRIED.set("acme");

        assertThat(List.of(service.carried(id), service.carried(id))).containsOnly("acme");
        assertThat(service.runs()).isOne();
        assertThat(service.carriedAll(List.of(id))).containsEntry(id, "acme");
    }

    @Test
    void aDecoratorCarriesTheTenantToARefresh() {
        Tenants.CARRIED.set("acme");
        service.refreshed(id);

        until("it is refreshed", () -> !service.refreshed(id).equals("acme1"));
        assertThat(service.refreshed(id)).startsWith("acme");
    }

    @Test
    void aFutureMayEndOnAThreadWithoutTheTenant() {
        Tenants.CARRIED.set("acme");
        CompletableFuture<String> result = service.carriedLater(id, gate);
        gate.awaitArrivals(1);
        until(
                "the loader has returned",
                () -> Thread.getAllStackTraces().values().stream()
                        .flatMap(Stream::of)
                        .noneMatch(frame -> frame.getClassName().equals(KeyCheck.class.getName())));

        Tenants.CARRIED.set("other");
        gate.open();

        assertThat(result.join()).isEqualTo("acme");
        assertThat(Tenants.CARRIED.get()).isEqualTo("other");
        a.context.getBean(Freshet.class).invalidateTags(List.of("acme" + id));
        assertThat(a.cache("moved").get("acme" + id)).isNull();
    }

    @Test
    void aTenantThatIsLeftBehindStopsTheLoadBeforeTheMethod() {
        Tenants.LEFT.set("acme");

        assertRefused(() -> service.left(id));
        assertRefused(service::onlyLeft);
        assertRefused(() -> service.resolved(id));
        assertThat(service.runs()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "future", "two caches"})
    void aResultIsDroppedIfItsArgumentChangedMeanwhile(String kind) {
        Query query = new Query();
        long asked = query.id;
        CompletableFuture<Long> result = switch (kind) {
            case "plain" -> elsewhere(() -> service.find(query, gate));
            case "future" -> service.findLater(query, gate);
            default -> elsewhere(() -> service.findInBoth(query, gate));
        };
        gate.awaitArrivals(1);

        query.id = id;
        gate.open();

        assertRefused(result::join);
        assertThat(a.cache("moved").get(asked)).isNull();
        assertThat(a.cache("second").get(asked)).isNull();
    }

    @Test
    void aBatchIsDroppedIfItsOtherArgumentChanged() {
        assertRefused(() -> service.findAll(List.of(id), new long[] {1}));
    }

    @Test
    void aMethodWithTwoCachesIsRefreshedByTheMethod() {
        service.inTwoCaches(id, gate);
        until("a refresh has begun", () -> service.inTwoCaches(id, gate) == 1 && gate.arrivals() > 0);
        assertThat(((SpringCache) a.cache("also-expiring")).statistics().puts()).isOne();

        gate.open();

        until("it is refreshed", () -> service.inTwoCaches(id, gate) > 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRefreshOutlivesItsSubscriberAndKeepsItsContext(boolean many) {
        Function<String, String> readAs = user -> Flux.from(many ? service.flux(id, gate) : service.mono(id, gate))
                .contextWrite(Context.of("user", user))
                .blockFirst();
        assertThat(readAs.apply("ann")).isEqualTo("ann1");
        until("a refresh has begun", () -> readAs.apply("bob").equals("ann1") && gate.arrivals() > 0);

        gate.open();

        AtomicReference<String> next = new AtomicReference<>();
        until(
                "it is refreshed",
                () -> !next.updateAndGet(old -> readAs.apply("cat")).equals("ann1"));
        assertThat(next).hasValue("bob2");
    }
}
