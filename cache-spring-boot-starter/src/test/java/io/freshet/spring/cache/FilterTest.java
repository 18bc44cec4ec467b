package io.freshet.spring.cache;

import static io.freshet.testing.Await.until;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Freshet;
import io.freshet.KeyScan;
import io.freshet.MisconfigurationException;
import io.freshet.spring.annotation.CacheFilter;
import io.freshet.spring.annotation.CacheTags;
import io.freshet.spring.annotation.CacheableEach;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.context.annotation.Bean;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Small contexts with {@code @CacheFilter}, which all use one node. */
class FilterTest extends TwoNodes {
    private static final long PRESENT = 7;

    record Seat(int row, String letter) {}

    @EnableCaching(proxyTargetClass = true)
    static class Application {
        @Bean(CachingAdvisors.BEAN_NAME)
        static CachingAdvisors advisors() {
            return new CachingAdvisors();
        }

        @Bean
        CacheResolver resolver(CacheManager caches) {
            return call -> List.of(caches.getCache("filtered"));
        }

        @Bean(defaultCandidate = false)
        CacheManager foreign() {
            return new ConcurrentMapCacheManager();
        }
    }

    static class Service extends Counted {
        private String load(long id) {
            return run(id == PRESENT ? "found" : null);
        }

        @Cacheable("filtered")
        @CacheFilter("ids")
        public String plain(long id) {
            return load(id);
        }

        @Cacheable("filtered")
        @CacheFilter("ids")
        public Optional<String> optional(long id) {
            return Optional.ofNullable(load(id));
        }

        @Cacheable("filtered")
        @CacheFilter("ids")
        public Mono<String> mono(long id) {
            return Mono.justOrEmpty(load(id));
        }

        @Cacheable({"filtered", "unfiltered"})
        @CacheFilter("ids")
        public CompletableFuture<Optional<String>> future(long id) {
            return completedFuture(optional(id));
        }

        @CacheableEach(cache = "filtered")
        @CacheFilter("ids")
        public Map<Long, String> all(List<Long> ids) {
            return ids.stream().collect(Collectors.toMap(id -> id, id -> run("found")));
        }
    }

    static class Seats extends Counted {
        @Cacheable("seats")
        @CacheFilter("seats")
        @CacheTags("'row:' + #row")
        public String byParts(long row, String letter) {
            return run("taken");
        }

        @Cacheable("seats")
        @CacheFilter("seats")
        public String byRecord(Seat seat) {
            return run("taken");
        }
    }

    private final AtomicInteger scans = new AtomicInteger();
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withUserConfiguration(Application.class)
            .withBean(FreshetCacheManager.BEAN_NAME, CacheManager.class, a::caches)
            .withBean("ids", KeyScan.class, () -> (KeyScan<Integer>) each -> {
                scans.incrementAndGet();
                each.accept((int) PRESENT);
            });

    /** A new key that the filter answers. It lets a few through, and all until it is built. */
    private static long filteredId(Counted bean, Function<Long, ?> read) {
        AtomicLong id = new AtomicLong();
        until("the filter answers", () -> {
            int before = bean.runs();
            id.set(newId());
            var unused = read.apply(id.get());
            return bean.runs() == before;
        });
        return id.get();
    }

    @Test
    void oneScanAtStartUpAnswersForEveryKindOfMethod() {
        application.withBean(Service.class).run(context -> {
            until("the keys are scanned before any call", () -> scans.get() > 0);
            Service service = context.getBean(Service.class);
            long absent = filteredId(service, service::plain);
            int before = service.runs();

            assertThat(service.plain(absent)).isNull();
            assertThat(service.optional(absent)).isEmpty();
            assertThat(service.mono(absent).blockOptional()).isEmpty();
            assertThat(service.future(absent).join()).isEmpty();
            assertThat(service.all(List.of(absent))).isEmpty();
            assertThat(service.runs()).isEqualTo(before);

            assertThat(service.all(List.of(absent, PRESENT))).containsOnlyKeys(PRESENT);
            assertThat(service.plain(PRESENT)).isEqualTo("found");
            assertThat(scans).hasValue(1);

            b.cache("filtered").evict(absent);
            settle();
            assertThat(service.all(List.of(absent))).containsOnlyKeys(absent);
        });
    }

    @Test
    void compositeKeysAreScannedAndATagAnnouncesARow() {
        KeyScan<Object> scan = each -> {
            each.accept(new SimpleKey(1, "A"));
            each.accept(new Seat(2, "B"));
        };
        application
                .withBean("seats", KeyScan.class, () -> scan)
                .withBean(Seats.class)
                .run(context -> {
                    Seats seats = context.getBean(Seats.class);
                    long row = filteredId(seats, id -> seats.byParts(id, "A"));

                    assertThat(seats.byParts(1, "A")).isEqualTo("taken");
                    assertThat(seats.byRecord(new Seat(2, "B"))).isEqualTo("taken");
                    assertThat(seats.byParts(row, "A")).isNull();

                    b.context.getBean(Freshet.class).invalidateTags(List.of("row:" + row));
                    settle();
                    assertThat(seats.byParts(row, "A")).isEqualTo("taken");
                });
    }

    static class MissingBean {
        @Cacheable("refused")
        @CacheFilter("missing")
        public String find(long id) {
            return "x";
        }
    }

    static class OtherBean {
        @Cacheable("refused")
        @CacheFilter("resolver")
        public String find(long id) {
            return "x";
        }
    }

    static class NoOperation {

        @CacheFilter("ids")
        public String find(long id) {
            return "x";
        }
    }

    static class OnlyAWrite {
        @CacheEvict("refused")
        @CacheFilter("ids")
        public String find(long id) {
            return "x";
        }
    }

    static class Primitive {
        @Cacheable("refused")
        @CacheFilter("ids")
        public long find(long id) {
            return id;
        }
    }

    static class Listing {
        @Cacheable("refused")
        @CacheFilter("ids")
        public CompletableFuture<List<String>> find(long id) {
            return completedFuture(List.of());
        }
    }

    static class Many {
        @Cacheable("refused")
        @CacheFilter("ids")
        public Flux<String> find(long id) {
            return Flux.empty();
        }
    }

    static class Wrapped {
        @Cacheable("refused")
        @CacheFilter("ids")
        public Mono<Optional<String>> find(long id) {
            return Mono.just(Optional.empty());
        }
    }

    static class Foreign {
        @Cacheable(cacheNames = "refused", cacheManager = "foreign")
        @CacheFilter("ids")
        public String find(long id) {
            return "x";
        }
    }

    static class Resolved {
        @Cacheable(cacheResolver = "resolver")
        @CacheFilter("ids")
        public String find(long id) {
            return "x";
        }
    }

    static class TwoKeys {
        @Caching(cacheable = {@Cacheable("refused"), @Cacheable(cacheNames = "refused", key = "-#id")})
        @CacheFilter("ids")
        public String find(long id) {
            return "x";
        }
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                Arguments.of(MissingBean.class, "no KeyScan bean"),
                Arguments.of(OtherBean.class, "no KeyScan bean"),
                Arguments.of(NoOperation.class, "no reads"),
                Arguments.of(OnlyAWrite.class, "no reads"),
                Arguments.of(Primitive.class, "a primitive"),
                Arguments.of(Listing.class, "a collection"),
                Arguments.of(Many.class, "a Flux"),
                Arguments.of(Wrapped.class, "a Mono of an Optional"),
                Arguments.of(Foreign.class, "needs caches"),
                Arguments.of(Resolved.class, "needs caches"),
                Arguments.of(TwoKeys.class, "different keys"));
    }

    @ParameterizedTest
    @MethodSource("refused")
    void startUpRefuses(Class<?> bean, String reason) {
        application
                .withBean(bean)
                .run(context -> assertThat(context)
                        .getFailure()
                        .isInstanceOf(MisconfigurationException.class)
                        .hasMessageContainingAll(bean.getName() + ".find(long)", reason));
    }
}
