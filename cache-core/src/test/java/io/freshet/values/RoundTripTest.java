package io.freshet.values;

import static io.freshet.values.Nodes.carried;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.values.Nodes.Declared;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A value that one node writes comes back equal on a node that has never seen one. */
@SuppressWarnings({"JavaUtilDate", "JdkObsolete", "UndefinedEquals", "UnnecessaryStringBuilder", "GetClassOnEnum"})
class RoundTripTest {

    record Dto(long id, String name) {}

    private static final Dto ONE = new Dto(1, "one");
    private static final Dto TWO = new Dto(2, "two");
    private static final ZonedDateTime SECOND_HALF_PAST_TWO =
            ZonedDateTime.parse("2026-10-25T02:30:00.123456789+01:00[Europe/Paris]");

    static Stream<Arguments> jdkValues() {
        ZonedDateTime time = SECOND_HALF_PAST_TWO;
        return Stream.<Object[]>of(
                        new Object[] {"", "café", "流れ 🌊", "lone \ud800", true, (byte) -1, (short) 2, 'é', -3, 4L},
                        new Object[] {1.5f, Double.NaN, new BigDecimal("1.10"), new BigDecimal("1E+3"), BigDecimal.ZERO
                        },
                        new Object[] {new BigDecimal("0.00"), BigInteger.TEN.pow(40), new UUID(-1, 2), UTF_8},
                        new Object[] {time, time.withEarlierOffsetAtOverlap(), time.toOffsetDateTime(), time.getZone()},
                        new Object[] {time.toInstant(), Instant.MIN, time.toLocalDateTime(), time.toLocalTime()},
                        new Object[] {LocalDate.MIN, time.toOffsetDateTime().toOffsetTime(), ZoneOffset.ofHours(-3)},
                        new Object[] {Duration.ofNanos(-1), Period.of(1, -2, 3), Year.of(-5), YearMonth.of(2026, 2)},
                        new Object[] {MonthDay.of(2, 29), DayOfWeek.FRIDAY, TimeZone.getTimeZone("Asia/Tokyo")},
                        new Object[] {new Date(-5), new java.sql.Date(7), new Time(9), Timestamp.from(time.toInstant())
                        },
                        new Object[] {GregorianCalendar.from(time), URI.create("https://example.com/a%20b?c#d")},
                        new Object[] {Locale.ROOT, Locale.UK, Locale.forLanguageTag("zh-Hant-TW"), new Locale("en_US")},
                        new Object[] {Currency.getInstance("EUR"), OptionalInt.of(1), OptionalLong.empty()},
                        new Object[] {OptionalDouble.of(2), Optional.of(5L), BitSet.valueOf(new long[] {5})},
                        new Object[] {new byte[] {1, -1}, new int[][] {{1}, null}, new long[] {1}, new char[] {'a'}},
                        new Object[] {new short[] {1}, new float[] {1}, new double[] {1}, new boolean[] {true}},
                        new Object[] {new String[] {"a", null}, new Object[] {1L, "a"}, ZoneId.of("UTC")})
                .flatMap(Arrays::stream)
                .map(value -> Arguments.of(new Object[] {value}));
    }

    @ParameterizedTest
    @MethodSource("jdkValues")
    void aJdkValueKeepsItsClassWhetherOrNotThatIsDeclared(Object value) {
        assertThat(carried(value.getClass(), value)).isEqualTo(value).hasSameClassAs(value);
        assertThat(carried(Object.class, value)).isEqualTo(value).hasSameClassAs(value);
    }

    static Stream<Object> concreteContainers() {
        List<String> items = List.of("b", "a");
        Map<String, Long> entries = Map.of("b", 1L, "a", 2L);
        return Stream.of(
                new ArrayList<>(items),
                new LinkedList<>(items),
                new Vector<>(items),
                new ArrayDeque<>(items),
                new PriorityQueue<>(items),
                new HashSet<>(items),
                new LinkedHashSet<>(items),
                new TreeSet<>(items),
                new CopyOnWriteArrayList<>(items),
                new CopyOnWriteArraySet<>(items),
                new ConcurrentLinkedQueue<>(items),
                new ConcurrentSkipListSet<>(items),
                new HashMap<>(entries),
                new LinkedHashMap<>(entries),
                new TreeMap<>(entries),
                new ConcurrentHashMap<>(entries),
                new ConcurrentSkipListMap<>(entries),
                new AtomicLong(5),
                new AtomicInteger(6),
                new AtomicBoolean(true),
                new AtomicReference<>("a"),
                new StringBuilder("a"));
    }

    @ParameterizedTest
    @MethodSource("concreteContainers")
    void aContainerKeepsItsClassAndContents(Object value) {
        assertThat(carried(value.getClass(), value)).hasSameClassAs(value).hasToString(value.toString());
    }

    static Stream<Object> hiddenContainers() {
        List<Long> list = new ArrayList<>(List.of(3L, 1L, 2L));
        TreeMap<String, Long> map = new TreeMap<>(Map.of("a", 1L, "b", 2L));
        return Stream.of(
                List.of(),
                List.of(1L),
                List.of(1L, 2L, 3L).subList(0, 2),
                Set.of(),
                Set.of(1L, 2L, 3L),
                Map.of(),
                Map.of("a", 1L),
                Map.copyOf(map),
                Map.entry("a", 1L),
                map.firstEntry(),
                Arrays.asList(1L, null),
                list.subList(1, 3),
                map.keySet(),
                map.headMap("b"),
                new HashMap<>(map).keySet(),
                new HashMap<>(map).entrySet(),
                Collections.emptyList(),
                Collections.emptySortedSet(),
                Collections.nCopies(2, "a"),
                Collections.singleton(null),
                Collections.singletonList(null),
                Collections.singletonMap("a", null),
                Collections.synchronizedList(list),
                Collections.unmodifiableList(list),
                Collections.unmodifiableSet(new HashSet<>(list)),
                Collections.unmodifiableSortedSet(new TreeSet<>(list)),
                Collections.unmodifiableSortedMap(map),
                Collections.unmodifiableMap(map));
    }

    @ParameterizedTest
    @MethodSource("hiddenContainers")
    void aContainerOfAHiddenClassComesBackEqualAlsoUnderItsRunTimeClass(Object value) {
        assertThat(carried(value.getClass(), value)).isEqualTo(value);
        assertThat(carried(Object.class, value)).isEqualTo(value);
    }

    @Test
    void elementsHaveTheirDeclaredTypes() {
        assertThat(carried(new Declared<List<Dto>>() {}, List.of(ONE, TWO))).containsExactly(ONE, TWO);
        assertThat(carried(new Declared<List<Dto>>() {}, Stream.of(ONE, null).toList()))
                .containsExactly(ONE, null);
        assertThat(carried(new Declared<Set<Dto>>() {}, Set.of(ONE, TWO))).isEqualTo(Set.of(ONE, TWO));
        assertThat(carried(new Declared<Map<Long, Dto>>() {}, Map.of(1L, ONE))).isEqualTo(Map.of(1L, ONE));
        assertThat(carried(new Declared<Collection<? extends Dto>>() {}, new HashMap<>(Map.of(1, ONE)).values()))
                .singleElement()
                .isEqualTo(ONE);
        assertThat(carried(long.class, 1L)).isEqualTo(1L);
    }

    @Test
    void orderComparatorsAndMutabilityAreKept() {
        Map<Long, Dto> ordered = new LinkedHashMap<>();
        ordered.put(2L, TWO);
        ordered.put(1L, ONE);
        assertThat(carried(new Declared<Map<Long, Dto>>() {}, ordered).values()).containsExactly(TWO, ONE);

        Map<String, Long> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        anyCase.put("Key", 1L);
        assertThat(carried(Map.class, anyCase).get("KEY")).isEqualTo(1L);
        Set<Long> falling = new TreeSet<>(Comparator.reverseOrder());
        falling.addAll(List.of(1L, 2L));
        assertThat(carried(Set.class, falling)).containsExactly(2L, 1L);

        assertThat(carried(List.class, new ArrayList<>(List.of(1L))).add(2L)).isTrue();
        List<Long> view = carried(List.class, Collections.unmodifiableList(new ArrayList<>(List.of(1L))));
        assertThatThrownBy(() -> view.add(2L)).isInstanceOf(UnsupportedOperationException.class);
    }

    enum Colour {
        RED,
        GREEN {
            @Override
            public String toString() {
                return "green";
            }
        }
    }

    record Palette(EnumSet<Colour> some, Set<Colour> none, EnumMap<Colour, Dto> named, Map<Colour, Dto> unnamed) {}

    @Test
    void enumsAndTheirContainers() {
        Palette palette = new Palette(
                EnumSet.of(Colour.GREEN),
                EnumSet.noneOf(Colour.class),
                new EnumMap<>(Map.of(Colour.RED, ONE)),
                new EnumMap<>(Colour.class));
        assertThat(carried(Palette.class, palette)).isEqualTo(palette);
        assertThat(carried(Colour.GREEN.getClass(), Colour.GREEN)).isSameAs(Colour.GREEN);
    }

    sealed interface Result<T> {}

    record Found<T>(Optional<T> value, List<? extends T> others) implements Result<T> {}

    enum Missing implements Result<Dto> {
        GONE
    }

    static final class Pending implements Result<Dto> {
        static final Pending INSTANCE = new Pending();

        private Pending() {}
    }

    @Test
    void sealedAndGenericTypesWithOptionalFields() {
        List<Result<Dto>> results = List.of(
                new Found<>(Optional.of(ONE), List.of(TWO)),
                new Found<>(Optional.empty(), List.of()),
                Missing.GONE,
                Pending.INSTANCE);
        assertThat(carried(new Declared<List<Result<Dto>>>() {}, results)).isEqualTo(results);
    }

    static class Base<I> {
        private I id;

        void setId(I id) {
            this.id = id;
        }
    }

    static class WithSetters extends Base<Dto> {
        private String name = "default";
        private transient int total;

        void set(String name, int total) {
            this.name = name;
            this.total = total;
        }

        @Override
        public String toString() {
            return super.id + " " + name + " " + total;
        }
    }

    static final class AllFinal {
        final String name;
        final Dto[] parts;

        AllFinal(String name, Dto... parts) {
            this.name = Objects.requireNonNull(name);
            this.parts = parts;
        }
    }

    static final class Built {
        final double weight;

        private Built(Builder builder) {
            this.weight = builder.weight;
        }

        static final class Builder {
            double weight = 2.5;

            Built build() {
                return new Built(this);
            }
        }
    }

    @Test
    void beansNeedNoParticularConstructorAndKeepNullsAndTransientFields() {
        WithSetters bean = new WithSetters();
        bean.setId(ONE);
        bean.set(null, 7);
        assertThat(carried(WithSetters.class, bean)).hasToString(ONE + " null 7");
        assertThat(carried(AllFinal.class, new AllFinal("a", ONE)))
                .usingRecursiveComparison()
                .isEqualTo(new AllFinal("a", ONE));
        assertThat(carried(Built.class, new Built.Builder().build()).weight).isEqualTo(2.5);
    }

    @Test
    void aSubclassIsReadWhereItsParentIsDeclared() {
        WithSetters bean = new WithSetters();
        bean.setId(TWO);
        assertThat(carried(new Declared<Base<Dto>>() {}, bean)).hasToString(TWO + " default 0");
    }

    static final class Member {
        final Set<Member> friends = new HashSet<>();
        final Dto key;

        Member(Dto key) {
            this.key = key;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Member member && Objects.equals(key, member.key);
        }

        @Override
        public int hashCode() {
            return Objects.hashCode(key);
        }
    }

    @Test
    void setsInACycleFindTheirMembers() {
        Member first = new Member(ONE);
        Member second = new Member(TWO);
        first.friends.add(second);
        second.friends.addAll(List.of(first, second));

        Member copy = carried(Member.class, first);

        Set<Member> friendsOfFriend = copy.friends.iterator().next().friends;
        assertThat(friendsOfFriend.contains(first) && friendsOfFriend.contains(second))
                .isTrue();
        assertThat(friendsOfFriend).anySatisfy(member -> assertThat(member).isSameAs(copy));
    }

    record Nest<T extends Comparable<T>, U>(T value, U extra, Nest<T, List<U>> next) {}

    @Test
    void recursiveAndUnresolvedGenericsEnd() {
        Nest<String, Long> nest = new Nest<>("a", 1L, new Nest<>("b", List.of(2L), null));
        assertThat(carried(new Declared<Nest<String, Long>>() {}, nest)).isEqualTo(nest);
        assertThat(carried(Nest.class, nest)).isEqualTo(nest);
        assertThat(carried(Nest.class.getTypeParameters()[0], "a")).isEqualTo("a");
    }

    @Test
    @SuppressWarnings({"unchecked", "rawtypes"})
    void aGenericArrayKeepsItsArguments() {
        List<Dto>[] lists = new List[] {List.of(ONE)};
        assertThat(carried(new Declared<List<Dto>[]>() {}, lists)).isEqualTo(lists);
    }
}
