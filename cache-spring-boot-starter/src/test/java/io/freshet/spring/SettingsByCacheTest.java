package io.freshet.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.node.CacheSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class SettingsByCacheTest {
    @EnableConfigurationProperties(FreshetProperties.class)
    @Import(CacheNameBinding.class)
    static class Binding {}

    private record Bound(FreshetProperties properties, SettingsByCache settings) {}

    /** As in an application, variables go before the file. */
    private static Bound bind(Map<String, Object> variables, String... file) {
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            TestPropertyValues.of(file).applyTo(context);
            context.getEnvironment()
                    .getPropertySources()
                    .addFirst(new SystemEnvironmentPropertySource(
                            StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME, variables));
            context.register(Binding.class);
            context.refresh();
            FreshetProperties properties = context.getBean(FreshetProperties.class);
            return new Bound(
                    properties, new SettingsByCache(properties, FormerLimits.in(context.getEnvironment(), context)));
        }
    }

    private static SettingsByCache fromFile(String... file) {
        return bind(Map.of(), file).settings();
    }

    @ParameterizedTest
    @CsvSource({
        "productsById, .productsById",
        "productsById, .products-by-id",
        "user.profiles, .user.profiles",
        "user.profiles, [user.profiles]",
        "top_sellers, .top_sellers",
        "shop/top, [shop/top]",
        "größen, [größen]",
        "absent, .absent",
        "key.ttl, .key.ttl"
    })
    void aFileNamesItsCache(String cache, String spelling) {
        SettingsByCache settings = fromFile("freshet.caches" + spelling + ".ttl=${lifetime}", "lifetime=5m");

        assertThat(settings.of(cache).ttl()).hasMinutes(5);
        assertThat(settings.of("other").ttl()).hasHours(1);
    }

    @ParameterizedTest
    @CsvSource({
        "productsById, PRODUCTSBYID",
        "productsById, PRODUCTS_BY_ID",
        "user.profiles, USER_PROFILES",
        "top_sellers, TOP_SELLERS",
        "top-10, TOP_10"
    })
    void aVariableNamesItsCacheAndGoesBeforeTheFile(String cache, String spelling) {
        String prefix = "FRESHET_CACHES_" + spelling;
        Map<String, Object> variables =
                Map.of(prefix + "_TTL", "300", prefix + "_ABSENT_TTL", "7s", prefix + "_L1ENTRIES", "9");
        Bound both = bind(variables, "freshet.caches." + cache + ".ttl=1m", "freshet.caches." + cache + ".levels=l1");

        for (Bound bound : new Bound[] {bind(variables), both}) {
            CacheSettings settings = bound.settings().of(cache);
            assertThat(settings.ttl()).hasMinutes(5);
            assertThat(settings.absentTtl()).hasSeconds(7);
            assertThat(settings.l1Entries()).isEqualTo(9);
        }
        assertThat(both.settings().of(cache).use()).isEqualTo(CacheSettings.Use.L1);
        assertThat(both.properties().caches()).containsOnlyKeys(cache);
    }

    @Test
    void aCacheMayBeDeclaredWithoutSettings() {
        assertThat(bind(Map.of(), "freshet.caches.users=").properties().caches())
                .containsOnlyKeys("users");
    }

    @Test
    void aListIsReplacedWhole() {
        String[] file = {"freshet.caches.order.lines.key[0]=a", "freshet.caches.order.lines.key[1]=b"};

        assertThat(bind(Map.of(), file).properties().caches().get("order.lines").key())
                .containsExactly("a", "b");
        assertThat(bind(Map.of("FRESHET_CACHES_ORDER_LINES_KEY_0", "c"), file)
                        .properties()
                        .caches()
                        .get("order.lines")
                        .key())
                .containsExactly("c");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void mistakesAreReported(CapturedOutput log) {
        assertThatThrownBy(() -> fromFile("freshet.caches.user.profiles.tll=5m"))
                .hasRootCauseInstanceOf(UnboundConfigurationPropertiesException.class);
        assertThatThrownBy(() -> fromFile("freshet.caches.user.profiles.ttl=soon"))
                .hasStackTraceContaining("freshet.caches[userprofiles].ttl");
        assertThatThrownBy(() -> fromFile("freshet.caches[a.b].ttl=5m", "freshet.caches.ab.ttl=1m"))
                .hasStackTraceContaining("differ only in case or punctuation");
        assertThatThrownBy(() -> fromFile("spring.cache.caffeine.spec=maximumSize=many"))
                .hasMessageContaining("spring.cache.caffeine.spec");

        bind(Map.of("FRESHET_CACHES_USERS_TLL", "5m"));
        assertThat(log).contains("freshet.caches.users.tll is no setting");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # type   | Redis | Caffeine                                                  | TTL      | entries
                     |       |                                                           | PT1H     |
                     | 10m   |                                                           | PT10M    |
                     | 90000 |                                                           | PT90S    |
                     | 0     |                                                           | PT1H     |
                     | 9999d |                                                           | P3650D   |
                     |       | maximumSize=500,expireAfterAccess=600s                    | PT10M    | 500
                     |       | expireAfterAccess=1m,expireAfterWrite=2d                  | P2D      |
                     |       | refreshAfterWrite=1m,expireAfterWrite=5m,recordStats      | PT5M     |
                     |       | maximumSize=0                                             | PT0.001S |
                     | 10m   | expireAfterWrite=5m                                       | PT5M     |
            redis    | 10m   | expireAfterWrite=5m,maximumSize=500                       | PT10M    |
            caffeine | 1m    | expireAfterWrite=5m                                       | PT5M     |
            """)
    void theFormerProvidersLimitsAreKept(String type, String redis, String caffeine, Duration ttl, Long entries) {
        CacheSettings settings = fromFile(
                        property("spring.cache.type", type),
                        property("spring.cache.redis.time-to-live", redis),
                        property("spring.cache.caffeine.spec", caffeine))
                .of("any");

        assertThat(settings.ttl()).isEqualTo(ttl);
        assertThat(settings.l1Entries()).isEqualTo(entries == null ? Long.MAX_VALUE : entries);
    }

    private static String property(String name, String value) {
        return name + "=" + (value == null ? "" : value);
    }

    @Test
    void freshetsOwnSettingsGoBeforeThemEvenAtTheirDefault() {
        SettingsByCache settings = fromFile(
                "spring.cache.caffeine.spec=maximumSize=500,expireAfterWrite=5m",
                "freshet.defaults.ttl=1h",
                "freshet.defaults.l1-entries=7",
                "freshet.caches.own.ttl=2m");

        assertThat(settings.of("any").ttl()).hasHours(1);
        assertThat(settings.of("any").l1Entries()).isEqualTo(7);
        assertThat(settings.of("own").ttl()).hasMinutes(2);
    }

    private static final Map<String, Object> SHIELDS = Map.of(
            "ttl-jitter",
            "0.3",
            "max-ttl",
            "7200",
            "refresh-ahead",
            "0.2",
            "serve-expired",
            "5m",
            "stale-if-error",
            "600",
            "load-timeout",
            "250ms",
            "max-value-size",
            "2KB",
            "compress-above",
            "3KB",
            "warm-up-keys",
            "77",
            "audit",
            "true");

    private static Bound bindUnder(String prefix, Map<String, Object> settings, boolean asVariables) {
        Map<String, Object> variables = new HashMap<>();
        List<String> file = new ArrayList<>();
        settings.forEach((name, value) -> {
            variables.put((prefix + name).replaceAll("[.-]", "_").toUpperCase(Locale.ROOT), value);
            file.add(prefix + name + '=' + value);
        });
        return asVariables ? bind(variables) : bind(Map.of(), file.toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource({"defaults, false", "defaults, true", "caches.top-sellers, false", "caches.top-sellers, true"})
    void theShieldsAreBound(String scope, boolean asVariables) {
        CacheSettings settings = bindUnder("freshet." + scope + '.', SHIELDS, asVariables)
                .settings()
                .of("top-sellers");

        assertThat(settings.ttl()).hasHours(1);
        assertThat(settings.ttlJitter()).isEqualTo(0.3);
        assertThat(settings.maxTtl()).hasHours(2);
        assertThat(settings.refreshAhead()).isEqualTo(0.2);
        assertThat(settings.serveExpired()).hasMinutes(5);
        assertThat(settings.staleIfError()).hasMinutes(10);
        assertThat(settings.loadTimeout()).hasMillis(250);
        assertThat(settings.audit()).isTrue();
        assertThat(settings.maxValueBytes()).isEqualTo(2048);
        assertThat(settings.compressAbove()).isEqualTo(3072);
        assertThat(settings.warmUpKeys()).isEqualTo(77);
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void theLimitsOnLoadsTheFilterAndConsistencyAreBound(boolean asVariables) {
        Bound bound = bindUnder(
                "freshet.",
                Map.of(
                        "loads.max-per-second", "50",
                        "loads.lock-time", "7s",
                        "caches.top-sellers.bloom-filter", "true",
                        "caches.top-sellers.consistency", "strong"),
                asVariables);

        assertThat(bound.properties().loads().maxPerSecond()).isEqualTo(50);
        assertThat(bound.properties().loads().lockTime()).hasSeconds(7);
        assertThat(bound.properties().caches().values()).singleElement().matches(FreshetProperties.Cache::bloomFilter);
        assertThat(bound.settings().of("top-sellers").consistency()).isEqualTo(CacheSettings.Consistency.STRONG);
    }
}
