package io.freshet.spring.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.GregorianCalendar;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.cache.interceptor.SimpleKeyGenerator;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;

class KeysTest extends TwoNodes {
    private static final String LONG = "x".repeat(5000);

    record Pair(String first, String second) {}

    record OtherPair(String first, String second) {}

    /** As Lombok's {@code @Data} writes it. */
    static class Filter {
        private final Integer least;
        private final Integer most;

        Filter(Integer least, Integer most) {
            this.least = least;
            this.most = most;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Filter that && Objects.equals(least, that.least) && Objects.equals(most, that.most);
        }

        @Override
        public int hashCode() {
            return Objects.hash(least, most);
        }
    }

    static class Entity {
        private final Long id;
        final String name;
        final Object session = new Object();

        Entity(Long id, String name) {
            this.id = id;
            this.name = name;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Entity that && id != null && id.equals(that.id);
        }

        @Override
        public int hashCode() {
            return Entity.class.hashCode();
        }
    }

    /** Its {@code equals} looks at a stored hash code first, which for an enum differs between processes. */
    static class Prehashed {
        private final DayOfWeek day;
        private final int hashCode;

        Prehashed(DayOfWeek day) {
            this.day = day;
            this.hashCode = day.hashCode();
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Prehashed that && hashCode == that.hashCode && day == that.day;
        }

        @Override
        public int hashCode() {
            return hashCode;
        }
    }

    /** As keys for {@code RedisCacheManager} often are. */
    static class Printed {
        private final String code;

        Printed(String code) {
            this.code = code;
        }

        @Override
        public String toString() {
            return code;
        }
    }

    static class Anonymous {}

    @CacheConfig("keys")
    static class Lookups extends Counted {
        @Cacheable
        public int find(Object... key) {
            return run();
        }

        @Cacheable(cacheResolver = "byFirstArgument", key = "#key")
        public int findIn(String cache, Object key) {
            return run();
        }
    }

    /** It has no cached method, and knows no value's class. */
    static class Writer {
        @CacheEvict("keys")
        public void evict(Object... key) {}
    }

    private final Lookups onA = a.create(Lookups.class);
    private final Lookups onB = b.create(Lookups.class);
    private final Writer writer = a.create(Writer.class);

    private static Object[] key(Object... arguments) {
        return arguments;
    }

    /** A key, another spelling of it, and its text. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Spellings(Object[] cached, Object[] evicted, String text) {}

    private static List<Spellings> spellings() {
        UUID uuid = UUID.fromString("0A1B2C3D-0000-4000-8000-00000000000F");
        LocalDate date = LocalDate.of(2024, 2, 29);
        Instant noon = Instant.parse("2024-02-29T12:00:00Z");
        return List.of(
                new Spellings(key(42L), key(42), "42"),
                new Spellings(key("-43"), key((short) -43), "-43"),
                new Spellings(key(new BigDecimal("1.50")), key(1.5), "1.5"),
                new Spellings(key(uuid), key(uuid.toString()), "0a1b2c3d-0000-4000-8000-00000000000f"),
                new Spellings(key(DayOfWeek.MONDAY), key("MONDAY"), "MONDAY"),
                new Spellings(key(date), key(java.sql.Date.valueOf(date)), "2024-02-29"),
                new Spellings(key(noon.atZone(ZoneId.of("Asia/Tokyo"))), key(noon), "2024-02-29T12:00:00Z"),
                new Spellings(key("a,b", "c"), key(new Pair("a,b", "c")), "a\\,b,c"),
                new Spellings(key(7, true), key(new SimpleKey(7L, true)), "7,true"),
                new Spellings(key(new Entity(44L, "before")), key(new Entity(44L, "after")), "44"),
                new Spellings(key(new Prehashed(DayOfWeek.FRIDAY)), key(new Prehashed(DayOfWeek.FRIDAY)), "FRIDAY,0"),
                new Spellings(key(""), key(Optional.of("")), ""),
                new Spellings(key((Object) null), key(Optional.empty()), "\\N"),
                new Spellings(key(), key(SimpleKey.EMPTY), "\\E"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"annotation", "cache", "sql"})
    void everyRouteReachesTheSameEntry(String route) {
        List<Spellings> all = spellings();
        all.forEach(each -> onB.find(each.cached()));
        int filled = onB.runs();
        all.forEach(each -> onB.find(each.cached()));
        assertThat(onB.runs()).isEqualTo(filled);

        for (Spellings each : all) {
            switch (route) {
                case "annotation" -> writer.evict(each.evicted());
                case "cache" -> a.cache("keys").evict(SimpleKeyGenerator.generateKey(each.evicted()));
                default -> evictBySql("keys", each.text());
            }
        }
        settle();

        assertThat(all).allSatisfy(each -> {
            int before = onB.runs();
            onB.find(each.cached());
            assertThat(onB.runs()).as(each.text()).isEqualTo(before + 1);
        });
    }

    /** Each call makes new objects. */
    private static List<Object[]> differentKeys() throws IOException {
        return List.of(
                key("d,e", "f"),
                key("d", "e,f"),
                key("d,e,f"),
                key("d", "e", "f"),
                key("d", null),
                key("d", "null"),
                key("d", "\\N"),
                key(null, "d"),
                key("007"),
                key("7"),
                key("9223372036854775808"),
                key((Object) new String[] {"d", "e"}),
                key((Object) new String[] {"d,e"}),
                key(new int[] {1, 2}, new int[] {3}),
                key(new int[] {1}, new int[] {2, 3}),
                key((Object) new byte[] {1, 2}),
                key(List.of("g", "h")),
                key(List.of("h", "g")),
                key("\0[", "g", "h", "\0]"),
                key(Set.of("g", "h")),
                key(Map.of("g", "h")),
                key(Map.of("h", "g")),
                key(List.of()),
                key(new Pair("i", "j")),
                key(new Pair("i", "j"), "k"),
                key(new Filter(1, null)),
                key(new Filter(null, 1)),
                key(new Filter(1, 1)),
                key(new Entity(45L, "same")),
                key(new Entity(46L, "same")),
                key(new Printed("p")),
                key(new Printed("q")),
                key(PageRequest.of(0, 20)),
                key(PageRequest.of(1, 20)),
                key(PageRequest.of(0, 20, Sort.by("name"))),
                key(PageRequest.of(0, 20, Sort.by("name").descending())),
                key(Pageable.unpaged()),
                key(LONG + 1),
                key(LONG + 2),
                key("€".repeat(1400)),
                key(LongStream.range(0, 2000).boxed().toList()),
                key("cut \ud83d"),
                key("cut \ud83e"),
                key("cut \ud83d", 1),
                key(Locale.UK),
                key(URI.create("urn:uri")),
                key(new File("/file").toURI().toURL()),
                key(new File("file")),
                key(Path.of("a", "path")),
                key(InetAddress.getByAddress(new byte[] {127, 0, 0, 1})),
                key(Charset.forName("UTF-16")),
                key(TimeZone.getTimeZone("Europe/Oslo")),
                key(Pattern.compile("a+")),
                key(Pattern.compile("a+", Pattern.CASE_INSENSITIVE)),
                key(GregorianCalendar.from(ZonedDateTime.parse("2020-01-01T00:00:00Z"))),
                key(OptionalLong.of(47)),
                key(Map.entry("l", "m")));
    }

    @Test
    void differentKeysAreDifferentEntries() throws IOException {
        int count = differentKeys().size();
        List<Integer> eachItsOwnRun = IntStream.rangeClosed(1, count).boxed().toList();

        assertThat(differentKeys().stream().map(onB::find)).isEqualTo(eachItsOwnRun);
        assertThat(differentKeys().stream().map(onB::find)).isEqualTo(eachItsOwnRun);

        differentKeys().forEach(writer::evict);
        settle();
        assertThat(differentKeys().stream().map(onB::find)).allMatch(run -> run > count);
    }

    @Test
    void beansThatEqualsCannotTellApartForLackOfAnIdStayDifferent() {
        assertThat(Stream.of(new Unsaved("a"), new Unsaved("b")).map(onA::find)).doesNotHaveDuplicates();
    }

    static final class Unsaved {
        Long id;
        final String name;

        Unsaved(String name) {
            this.name = name;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Unsaved that && Objects.equals(id, that.id);
        }

        @Override
        public int hashCode() {
            return Objects.hashCode(id);
        }
    }

    @Test
    void keysOfOneSpellingNeverGetEachOthersValues() {
        List<Object> keys = List.of(
                50,
                "50",
                new BigDecimal("50.0"),
                new BigDecimal("50.00"),
                new Entity(50L, "x"),
                new Pair("n", "o"),
                new OtherPair("n", "o"),
                new SimpleKey("n", "o"));

        assertThat(keys.stream().map(onA::find)).doesNotHaveDuplicates();
    }

    @Test
    void aKeysTextOwesNothingToThisProcess() {
        Object[] key = key(new LinkedHashSet<>(List.of(DayOfWeek.SUNDAY, DayOfWeek.MONDAY)), new Filter(1, 2));
        Cache cache = a.cache("spelt");

        cache.evict(new SimpleKey(key));
        cache.evict(LONG);

        assertThat(announced("spelt"))
                .containsExactlyInAnyOrder(
                        "\\0{,MONDAY,SUNDAY,\\0],\\0(,1,2,\\0)",
                        "\\0#ea54faf2dce4e70fdc61d7596f07aa0d10c4d6ac93a4a0a98e614a3b800f9d75");
    }

    @Test
    void anUnusableKeyIsAClearError() {
        List<Object> circular = new ArrayList<>();
        circular.add(circular);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> onA.find("nested", List.of(new Anonymous())))
                .withMessageContainingAll(Anonymous.class.getName(), "neither equals nor toString");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> onA.find(new Entity(null, "unsaved")))
                .withMessageContainingAll(Entity.class.getName(), "not equal to a copy");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> onA.find(onB))
                .withMessageContaining("cannot be a cache key");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> onA.find(circular))
                .withMessageContaining("holds itself");
        assertThat(onA.runs()).isZero();
    }

    @Test
    void aCacheThatIgnoresCaseLosesItsEntryToAnySpelling() {
        assertThat(List.of(onB.findIn("caseless", "widget"), onB.findIn("caseless", "WIDGET")))
                .containsExactly(1, 1);
        assertThat(onB.findIn("caseless", "wídget")).isEqualTo(2);

        evictBySql("caseless", "Widget");
        settle();

        assertThat(onB.findIn("caseless", "widget")).isEqualTo(3);
    }

    @Test
    void aCacheMayIgnoreAccentsAndPaddingToo() {
        assertThat(Stream.of("Crème", "CREME  ", "cre\u0300me", " creme").map(key -> onB.findIn("lenient", key)))
                .containsExactly(1, 1, 1, 2);
    }

    @Test
    void lenienceNeitherLengthensTextNorMergesBytes() {
        String korean = "한".repeat(1000);

        assertThat(Stream.of(korean, korean, new byte[] {0, 0, 0}, new byte[] {0, 0, 26})
                        .map(key -> onB.findIn("lenient", key)))
                .containsExactly(1, 1, 2, 3);
    }
}
