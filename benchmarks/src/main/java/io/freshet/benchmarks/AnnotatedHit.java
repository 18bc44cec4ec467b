package io.freshet.benchmarks;

import com.alicp.jetcache.anno.CacheConsts;
import com.alicp.jetcache.anno.config.EnableMethodCache;
import com.alicp.jetcache.anno.support.GlobalCacheConfig;
import com.alicp.jetcache.anno.support.JetCacheBaseBeans;
import com.alicp.jetcache.embedded.CaffeineCacheBuilder;
import com.alicp.jetcache.support.Fastjson2KeyConvertor;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.freshet.benchmarks.L1Hit.Cursor;
import io.freshet.benchmarks.contenders.Application;
import io.freshet.benchmarks.contenders.Contender;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** An L1 hit through an annotated method. Any load after the first of each key fails the run. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class AnnotatedHit {
    /** Who does the caching. */
    public enum Interceptor {
        FRESHET(Contender.FRESHET.title),
        SPRING_ON_CAFFEINE("Spring on Caffeine"),
        JETCACHE(Contender.JETCACHE.title);

        final String title;

        Interceptor(String title) {
            this.title = title;
        }
    }

    /** Which method is called. */
    public enum Shape {
        DEFAULT_KEY("default key", Catalogue::byDefaultKey),
        ARGUMENT("`#id`", Catalogue::byArgument),
        PROPERTY("`#query.id`", (catalogue, id) -> catalogue.byProperty(new Catalogue.Query(id))),
        PAIR("two arguments", (catalogue, id) -> catalogue.byPair("tenant", id)),
        BEAN("a mutable value", Catalogue::bean);

        final String description;

        @SuppressWarnings("ImmutableEnumChecker")
        final BiFunction<Catalogue, Long, Object> call;

        Shape(String description, BiFunction<Catalogue, Long, Object> call) {
            this.description = description;
            this.call = call;
        }
    }

    @Param
    public Interceptor interceptor;

    @Param
    public Shape shape;

    private Object[] accesses;
    private ConfigurableApplicationContext context;
    private Catalogue catalogue;
    private long loadsBefore;

    @EnableCaching
    @Import(Catalogue.class)
    static class OnFreshet {}

    @EnableCaching
    @Import(Catalogue.class)
    static class OnCaffeine {
        @Bean
        CacheManager cacheManager() {
            CaffeineCacheManager manager = new CaffeineCacheManager();
            manager.setCaffeine(
                    Caffeine.newBuilder().maximumSize(2L * Catalogue.ENTRIES).expireAfterWrite(Duration.ofHours(1)));
            return manager;
        }
    }

    @EnableMethodCache(basePackages = "io.freshet.benchmarks", proxyTargetClass = true)
    @Import({Catalogue.class, JetCacheBaseBeans.class})
    static class OnJetCache {
        @Bean
        GlobalCacheConfig globalCacheConfig() {
            GlobalCacheConfig config = new GlobalCacheConfig();
            config.setLocalCacheBuilders(Map.of(
                    CacheConsts.DEFAULT_AREA,
                    CaffeineCacheBuilder.createCaffeineCacheBuilder().keyConvertor(Fastjson2KeyConvertor.INSTANCE)));
            config.setRemoteCacheBuilders(Map.of());
            return config;
        }
    }

    @Setup
    public void fill() {
        accesses = Workload.LONG_10K_ZIPF.accesses(L1Hit.ACCESSES);
        context = switch (interceptor) {
            case FRESHET -> Application.start(Map.of(), OnFreshet.class);
            case SPRING_ON_CAFFEINE -> new AnnotationConfigApplicationContext(OnCaffeine.class);
            case JETCACHE -> new AnnotationConfigApplicationContext(OnJetCache.class);
        };
        catalogue = context.getBean(Catalogue.class);
        // Every method runs, as in an application, so that the interceptor is not compiled for one alone.
        for (int round = 0; round < 3; round++) {
            for (Shape each : Shape.values()) {
                LongStream.range(0, Catalogue.ENTRIES)
                        .forEach(id -> Objects.requireNonNull(each.call.apply(catalogue, id)));
            }
        }
        loadsBefore = catalogue.loads();
        L1Hit.settle();
    }

    @TearDown
    public void requireOnlyHits() {
        long loads = catalogue.loads() - loadsBefore;
        context.close();
        if (loads > 0) {
            throw new IllegalStateException(loads + " misses in a benchmark of hits");
        }
    }

    @Benchmark
    public Object hit(Cursor cursor) {
        return shape.call.apply(catalogue, (Long) accesses[cursor.next++ & (L1Hit.ACCESSES - 1)]);
    }
}
