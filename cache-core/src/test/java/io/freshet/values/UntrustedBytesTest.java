package io.freshet.values;

import static io.freshet.values.Nodes.codec;
import static io.freshet.values.Nodes.cold;
import static io.freshet.values.Nodes.coldNode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.freshet.Codec;
import io.freshet.values.Nodes.Declared;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.Ordered;

/** Whatever Redis holds, a node builds only what the declared type admits, at a cost in proportion to the bytes. */
class UntrustedBytesTest {

    private static final String INITIALISED = UntrustedBytesTest.class.getName() + ".initialised";
    private static final String TYPES = """
            interface Order {}
            record Gadget() implements java.io.Serializable, Comparable<Gadget> {
                static { System.setProperty("%s", "yes"); }
                public int compareTo(Gadget other) { return 0; }
            }""".formatted(INITIALISED);

    record Dto(long id) implements Serializable {}

    record Other(long id) {}

    record Rank(int getOrder) implements Ordered {}

    @ParameterizedTest
    @ValueSource(strings = {"java.lang.Object", "java.io.Serializable", "java.lang.Comparable", "com.shop.Order"})
    void aClassThatIsMerelyNamedIsNotEvenInitialised(String declared, @TempDir Path folder) throws Exception {
        byte[] single = new Release(folder, TYPES, "new Gadget()").encodeSample("java.lang.Object");
        byte[] array = new Release(folder, TYPES, "new Gadget[] {new Gadget()}").encodeSample("java.lang.Object");
        assertThat(System.clearProperty(INITIALISED)).isEqualTo("yes");
        Codec<Object> reader = new Release(folder, TYPES, "null").codec(declared);

        assertThatThrownBy(() -> reader.decode(single)).hasMessageContaining("does not admit");
        assertThatThrownBy(() -> reader.decode(array)).hasMessageContaining("does not admit");
        assertThat(System.getProperty(INITIALISED)).isNull();
    }

    @Test
    void anUntypedValueIsReadOnceTheNodeHasDeclaredOrEncodedItsClass() {
        List<Dto> value = new ArrayList<>(List.of(new Dto(1)));
        byte[] bytes = cold(ArrayList.class).encode(value);
        DefaultCodecs declaring = coldNode();
        Codec<Object> encoding = cold(ArrayList.class);
        assertThatThrownBy(() -> encoding.decode(bytes)).hasMessageContaining("does not admit");

        declaring.of(Dto.class);
        encoding.encode(new ArrayList<>(List.of(new Dto(2))));

        assertThat(codec(declaring, ArrayList.class).decode(bytes)).isEqualTo(value);
        assertThat(encoding.decode(bytes)).isEqualTo(value);
    }

    @Test
    void aKnownClassStillHasToFitItsPlace() {
        DefaultCodecs node = coldNode();
        Codec<Object> dtos = codec(node, new Declared<List<Dto>>() {}.type());

        for (Object intruder : List.of(new Other(1), "text")) {
            byte[] bytes = codec(node, List.class).encode(List.of(intruder));
            assertThatThrownBy(() -> dtos.decode(bytes)).hasMessageEndingWith("is not a " + Dto.class.getName());
        }
    }

    @Test
    void aLibrarysInterfaceDoesNotAdmitOtherPeoplesClasses() {
        byte[] bytes = cold(Ordered.class).encode(new Rank(1));

        assertThatThrownBy(() -> cold(Ordered.class).decode(bytes)).hasMessageContaining("does not admit");
    }

    @Test
    void anArrayDoesNotAdmitAnUndeclaredEnumOfTheJdk() {
        byte[] bytes = cold(Object.class).encode(new Thread.State[] {Thread.State.NEW});

        assertThatThrownBy(() -> cold(Object.class).decode(bytes)).hasMessageContaining("does not admit");
    }

    private static List<Object> everyKindOfValue() {
        return Stream.of(
                        RoundTripTest.jdkValues().map(arguments -> arguments.get()[0]),
                        RoundTripTest.concreteContainers(),
                        RoundTripTest.hiddenContainers(),
                        Stream.<Object>of(new Dto(1), new RoundTripTest.Member(null)))
                .flatMap(values -> values)
                .toList();
    }

    @Test
    void truncatedOrExtendedBytesAreRejected() {
        Codec<Object> codec = cold(Object.class);
        for (Object value : everyKindOfValue()) {
            byte[] bytes = codec.encode(value);
            for (int length = 0; length <= bytes.length + 1; length++) {
                byte[] other = Arrays.copyOf(bytes, length);
                if (length != bytes.length) {
                    assertThatThrownBy(() -> codec.decode(other)).isInstanceOf(IllegalArgumentException.class);
                }
            }
        }
    }

    @Test
    void aForgedSizeAnywhereAllocatesLittle() {
        Codec<Object> codec = cold(Object.class);
        byte[] hundredMillion = {(byte) 0x80, (byte) 0xC2, (byte) 0xD7, 0x2F};
        for (Object value : everyKindOfValue()) {
            byte[] bytes = codec.encode(value);
            for (int at = 0; at < bytes.length; at++) {
                byte[] forged = Arrays.copyOf(bytes, bytes.length + hundredMillion.length);
                System.arraycopy(hundredMillion, 0, forged, at, hundredMillion.length);
                assertDecodedOrRejectedCheaply(codec, forged);
            }
        }
    }

    @Test
    void damagedBytesAllocateLittle() {
        Codec<Object> codec = cold(Object.class);
        byte[] bytes = codec.encode(everyKindOfValue());
        Random random = new Random(1);
        for (int i = 0; i < 10_000; i++) {
            byte[] damaged = bytes.clone();
            damaged[random.nextInt(bytes.length)] = (byte) random.nextInt();
            assertDecodedOrRejectedCheaply(codec, damaged);
        }
    }

    private static void assertDecodedOrRejectedCheaply(Codec<Object> codec, byte[] bytes) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        try {
            assertThat(codec.decode(bytes)).isNotNull();
        } catch (IllegalArgumentException e) {
            assertThat(e.getCause()).isInstanceOf(RuntimeException.class);
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(8 << 20);
    }

    @Test
    void endlessNestingStopsAtTheLimit() {
        Codec<Object> codec = cold(Object.class);
        byte[] listOfNull = codec.encode(Arrays.asList((Object) null));
        byte[] nested = new byte[300_000];
        for (int i = 0; i < nested.length; i++) {
            nested[i] = listOfNull[i % (listOfNull.length - 2)];
        }

        assertThatThrownBy(() -> codec.decode(nested)).hasMessageEndingWith("nested more than 500 deep");
    }
}
