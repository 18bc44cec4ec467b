package io.freshet.values;

import static io.freshet.values.Nodes.carried;
import static io.freshet.values.Nodes.cold;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.freshet.Codec;
import io.freshet.UnstorableValueException;
import io.freshet.values.Nodes.Declared;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SimpleTimeZone;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What could not come back equal and usable is refused, by type and path. */
class RefusalTest {

    private static final String SECRET = "s3cret";

    record Report(Map<String, List<Object>> sections) {}

    static final class Handle implements AutoCloseable {
        @Override
        public void close() {}
    }

    static final class Tags extends ArrayList<String> {}

    static final class Lazy {
        transient Supplier<String> source = () -> SECRET;
    }

    final class Inner {
        Object outer() {
            return RefusalTest.this;
        }
    }

    record Prefixed(String text) {
        Prefixed {
            text = "#" + text;
        }
    }

    record Once(String text) {
        Once {
            if (text.startsWith("#")) {
                throw new IllegalArgumentException(text);
            }
            text = "#" + text;
        }
    }

    static Stream<Arguments> unstorable() {
        return Stream.of(
                arguments(Stream.of(SECRET), "java.util.stream."),
                arguments(new Thread(() -> {}, SECRET), "java.lang.Thread"),
                arguments(new ByteArrayInputStream(new byte[1]), "java.io.ByteArrayInputStream"),
                arguments(CompletableFuture.completedFuture(SECRET), "CompletableFuture"),
                arguments(String.class, "java.lang.Class"),
                arguments(new IdentityHashMap<>(), "IdentityHashMap"),
                arguments(new SimpleTimeZone(1, SECRET), "SimpleTimeZone"),
                arguments(new GregorianCalendar(new SimpleTimeZone(1, SECRET)), "SimpleTimeZone"),
                arguments(Collections.newSetFromMap(new TreeMap<>(String.CASE_INSENSITIVE_ORDER)), "TreeMap is behind"),
                arguments(Collections.unmodifiableMap(new IdentityHashMap<>()), "IdentityHashMap is behind"),
                arguments(new Handle(), "Handle is a resource"),
                arguments(new Tags(), "Tags extends java.util.ArrayList"),
                arguments(new Lazy(), ".source: a lambda of " + RefusalTest.class.getName()),
                arguments(new RefusalTest().new Inner(), "Inner is an anonymous or inner class"),
                arguments(new TreeSet<>(Comparator.comparing(String::length)), ".comparator: a lambda"),
                arguments(
                        Collections.unmodifiableMap(new TreeMap<>(String.CASE_INSENSITIVE_ORDER)), "TreeMap is behind"),
                arguments(new Once(SECRET), "fails with java.lang.IllegalArgumentException"));
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("unstorable")
    void namesTheTypeAndThePathButNoData(Object held, String problem) {
        Codec<Object> codec = cold(Report.class);
        Report report = new Report(Map.of(SECRET, List.of(SECRET, held)));

        assertThatThrownBy(() -> codec.encode(report))
                .isInstanceOf(UnstorableValueException.class)
                .hasMessageStartingWith(Report.class.getName() + ", at value.sections[value][]")
                .hasMessageContaining(problem)
                .hasMessageNotContaining(SECRET)
                .hasNoCause();
        assertThatThrownBy(() -> cold(held.getClass()).encode(held)).isInstanceOf(UnstorableValueException.class);

        Report next = new Report(Map.of("a", List.of(1L)));
        assertThat(codec.decode(codec.encode(next))).isEqualTo(next);
    }

    @Test
    void aRecordWhoseConstructorWouldChangeItOnEveryHit() {
        assertThatThrownBy(() -> cold(Prefixed.class).encode(new Prefixed(SECRET)))
                .isInstanceOf(UnstorableValueException.class)
                .hasMessageEndingWith("Prefixed has a constructor that changes .text again");
    }

    record Cents(long amount) {}

    /** Copies what it holds, and adds its step to every number there. */
    record Raised(long step, Object held) {
        Raised {
            held = raise(step, held);
        }

        private static Object raise(long step, Object held) {
            if (held instanceof List<?> list) {
                return list.stream().map(item -> raise(step, item)).toList();
            } else if (held instanceof Set<?> set) {
                return Set.of(set.stream().map(item -> raise(step, item)).toArray());
            } else if (held instanceof Map<?, ?> map) {
                return Map.of("a", raise(step, map.get("a")));
            } else if (held instanceof Optional<?> optional) {
                return optional.map(item -> raise(step, item));
            } else if (held instanceof long[] numbers) {
                return new long[] {numbers[0] + step};
            }
            return held instanceof Cents cents ? new Cents(cents.amount() + step) : (Object) ((Long) held + step);
        }
    }

    static Stream<Object> holdersOfANumber() {
        return Stream.of(
                List.of(1L), Set.of(1L, 5L), Map.of("a", 1L), Optional.of(1L), new long[] {1}, List.of(new Cents(1)));
    }

    @ParameterizedTest
    @MethodSource("holdersOfANumber")
    void aRecordWhoseConstructorChangesTheInsideOfAComponentButNotOneThatCopiesIt(Object held) {
        Codec<Object> codec = cold(Raised.class);

        assertThatThrownBy(() -> codec.encode(new Raised(1, held))).hasMessageEndingWith("changes .held again");
        assertThat(((Raised) codec.decode(codec.encode(new Raised(0, held)))).held())
                .isEqualTo(held);
    }

    @Test
    void anElementOfAnotherTypeThanDeclared() {
        assertThatThrownBy(() -> cold(new Declared<List<Long>>() {}.type()).encode(List.of(SECRET)))
                .isInstanceOf(UnstorableValueException.class)
                .hasMessageEndingWith("at value[]: java.lang.String is not a java.lang.Long");
    }

    @Test
    void aCycleThatBeginsAtARecord() {
        Report report = new Report(new HashMap<>());
        report.sections().put("self", List.of(report));

        assertThatThrownBy(() -> cold(Report.class).encode(report))
                .isInstanceOf(UnstorableValueException.class)
                .hasMessageContaining("a cycle leads back to a record");
    }

    record Link(Link next) {
        static Link chain(int length) {
            Link head = null;
            for (int i = 0; i < length; i++) {
                head = new Link(head);
            }
            return head;
        }
    }

    @Test
    void nestingBeyondTheLimit() {
        assertThat(carried(Link.class, Link.chain(500))).isEqualTo(Link.chain(500));
        assertThatThrownBy(() -> cold(Link.class).encode(Link.chain(501)))
                .isInstanceOf(UnstorableValueException.class)
                .hasMessageEndingWith(".next...: objects are nested more than 500 deep");
    }
}
