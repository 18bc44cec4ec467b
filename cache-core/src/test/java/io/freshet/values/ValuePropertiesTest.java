package io.freshet.values;

import static io.freshet.fuzz.Allocation.inProportionTo;
import static io.freshet.fuzz.Samples.listOf;
import static io.freshet.fuzz.Samples.number;
import static io.freshet.fuzz.Samples.oneOf;
import static io.freshet.fuzz.Samples.text;
import static io.freshet.fuzz.Samples.withLoneSurrogate;
import static io.freshet.fuzz.Seeds.forAll;
import static io.freshet.values.Nodes.carried;
import static io.freshet.values.Nodes.codec;
import static io.freshet.values.Nodes.cold;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.esotericsoftware.kryo.io.Output;
import io.freshet.Codec;
import io.freshet.UnstorableValueException;
import io.freshet.fuzz.Damage;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ValuePropertiesTest {

    record Pair(long id, Object left, List<Object> right) {}

    interface Payment {}

    record Card(int number) implements Payment {}

    private static final int WORTH_8_MIB = 32 * 1024;

    private static final List<Object> SAMPLES = Stream.of(
                    RoundTripTest.jdkValues().map(arguments -> arguments.get()[0]),
                    RoundTripTest.concreteContainers(),
                    RoundTripTest.hiddenContainers(),
                    Stream.<Object>of(new RoundTripTest.Member(null)))
            .flatMap(values -> values)
            .toList();

    private static Object leaf(Random random) {
        long number = number(random);
        return oneOf(
                random,
                List.of(
                        text(random),
                        withLoneSurrogate(random),
                        number,
                        (int) number,
                        (char) number,
                        Double.longBitsToDouble(number),
                        BigDecimal.valueOf(number, (int) number(random)),
                        new UUID(number, number(random)),
                        Instant.ofEpochMilli(number),
                        oneOf(random, List.of(RoundTripTest.Colour.values()))));
    }

    private static Object tree(Random random, int depth) {
        if (depth == 0 || random.nextInt(5) == 0) {
            return leaf(random);
        }
        List<Object> items = listOf(random, 0, 4, () -> tree(random, depth - 1));
        Map<String, Object> named = new LinkedHashMap<>();
        items.forEach(item -> named.put(text(random), item));
        return switch (random.nextInt(12)) {
            case 0 -> items;
            case 1 -> List.copyOf(items);
            case 2 -> new CopyOnWriteArrayList<>(items);
            case 3 -> Collections.unmodifiableSet(new LinkedHashSet<>(items));
            case 4 -> new LinkedHashSet<>(items);
            case 5 -> named;
            case 6 -> new HashMap<>(named);
            case 7 -> new TreeMap<>(named);
            case 8 -> Collections.unmodifiableMap(named);
            case 9 -> items.stream().findFirst();
            case 10 -> List.of(items, Optional.of(items));
            default -> new Pair(number(random), random.nextBoolean() ? null : named, items);
        };
    }

    /** Has met the classes of the samples. */
    private static Codec<Object> acquainted() {
        Codec<Object> codec = cold(Object.class);
        codec.encode(List.of(new Pair(0, RoundTripTest.Colour.RED, SAMPLES)));
        return codec;
    }

    @Test
    void anyTreeComesBackEqualOnAnotherNode() {
        Codec<Object> writer = cold(Object.class);
        Codec<Object> reader = acquainted();
        forAll(1000, random -> {
            Object value = tree(random, 4);

            assertThat(reader.decode(writer.encode(value))).isEqualTo(value);
        });
    }

    @Test
    void textComesBackOrIsRefused() {
        Codec<String> codec = Codec.text();
        forAll(1000, random -> {
            String text = text(random);

            assertThat(codec.decode(codec.encode(text))).isEqualTo(text);
            assertThatThrownBy(() -> codec.encode(withLoneSurrogate(random)))
                    .isInstanceOf(UnstorableValueException.class);
        });
    }

    @Test
    void damagedBytesAreRefusedCheaplyOrGiveAValueThatCanBeWeighed() {
        Codec<Object> codec = acquainted();
        forAll(2500, random -> {
            Object value = random.nextBoolean() ? tree(random, 3) : listOf(random, 1, 3, () -> oneOf(random, SAMPLES));
            byte[] valid = codec.encode(value);
            byte[] damaged = Damage.to(valid, random);
            int allowedFor = damaged.length + (overflowsTheStack(codec, damaged) ? WORTH_8_MIB : 0);

            Object read = inProportionTo(allowedFor, IllegalArgumentException.class, () -> codec.decode(damaged));

            // A node does this next, and catches nothing.
            if (read != null && codec.isImmutable(read)) {
                assertThat(codec.heapBytes(read, damaged.length)).isNotNegative();
            }
        });
    }

    /** Hashing a list that holds itself does. What it allocates on the way depends on the stack, not on the input. */
    private static boolean overflowsTheStack(Codec<Object> codec, byte[] bytes) {
        Throwable refusal = catchThrowable(() -> codec.decode(bytes));
        return refusal != null && refusal.getCause() instanceof StackOverflowError;
    }

    /** Valid up to the name. */
    private static byte[] naming(String className, byte[] valid) {
        try (Output output = new Output(64, -1)) {
            output.writeBytes(valid, 0, 2);
            JdkValues.writeText(output, className);
            output.writeLong(0);
            return output.toBytes();
        }
    }

    /** A class loader keeps every name that it was asked for. */
    @Test
    void forgedClassNamesReachTheClassLoaderOnlyUpToALimit() {
        Set<String> asked = new HashSet<>();
        DefaultCodecs node = new DefaultCodecs(new ClassLoader(getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                asked.add(name);
                return super.loadClass(name, resolve);
            }
        });
        Codec<Object> payments = codec(node, Payment.class);
        byte[] valid = cold(Payment.class).encode(new Card(1));
        List<String> names =
                new ArrayList<>(List.of("io.freshet." + "x".repeat(60_000), "[".repeat(255) + "Ljava.util.Stack;"));
        for (int i = 0; i < Catalogue.MAX_FOREIGN_NAMES / 2 + 10; i++) {
            names.addAll(List.of("io.freshet.Forged" + i, "[Ljava.Forged" + i + ";"));
        }

        for (String name : names) {
            assertThatIllegalArgumentException().isThrownBy(() -> payments.decode(naming(name, valid)));
        }

        assertThat(asked).hasSize(Catalogue.MAX_FOREIGN_NAMES).allMatch(name -> name.matches(".*Forged\\d+"));
        assertThat(payments.decode(payments.encode(new Card(1)))).isEqualTo(new Card(1));
        Codec<Object> anything = codec(node, Object.class);
        assertThat(anything.decode(anything.encode(new String[][] {{"a"}}))).isEqualTo(new String[][] {{"a"}});
    }

    @Test
    void aLinkedHashMapKeepsItsKindOfOrder() {
        for (boolean byAccess : List.of(true, false)) {
            Map<String, Long> map = new LinkedHashMap<>(4, 0.75f, byAccess);
            map.put("a", 1L);
            map.put("b", 2L);

            Map<String, Long> copy = carried(Map.class, map);

            assertThat(copy.get("a")).isEqualTo(1L);
            assertThat(copy.keySet()).containsExactlyElementsOf(byAccess ? List.of("b", "a") : List.of("a", "b"));
            assertThat(map.keySet()).containsExactly("a", "b");
        }
    }
}
