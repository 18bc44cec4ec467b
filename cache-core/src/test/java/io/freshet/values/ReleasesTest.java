package io.freshet.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.UnstorableValueException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two releases of a class, in two class loaders, never take each other's bytes for their own. */
class ReleasesTest {

    private static final String ORDER = "com.shop.Order";
    private static final String TYPES = """
            record Order(Map<String, List<Line>> lines, Payment payment) {}
            class Priced<P> { P price; }
            class Line extends Priced<Long> { int count; Unit[] units; }
            enum Unit { BOX, KILO }
            sealed interface Payment {}
            record Card(String number) implements Payment {}
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int count;    | int count; int more;
            int count;    | ''
            int count;    | int amount;
            int count;    | long count;
            int count;    | Integer count;
            Priced<Long>  | Priced<String>
            List<Line>    | Set<Line>
            BOX, KILO     | BOX, GRAM
            String number | long number
            """)
    void aChangeAnywhereChangesTheShape(String before, String after) throws Exception {
        Release old = new Release(folder, TYPES, "null");
        Release changed = new Release(folder, TYPES.replace(before, after), "null");

        assertThat(changed.codec(ORDER).shape()).isNotEqualTo(old.codec(ORDER).shape());
    }

    @Test
    void reorderingAndNewMethodsChangeNothing() throws Exception {
        Release old = new Release(
                folder,
                "record Order(String a, String b, Unit unit) {} enum Unit { BOX, KILO }",
                "new Order(\"A\", \"B\", Unit.BOX)");
        Release reordered = new Release(
                folder,
                "record Order(Unit unit, String b, String a) { static int n; void m() {} } enum Unit { KILO, BOX }",
                "new Order(Unit.BOX, \"B\", \"A\")");

        assertThat(reordered.codec(ORDER).shape()).isEqualTo(old.codec(ORDER).shape());
        assertThat(reordered.codec(ORDER).decode(old.encodeSample(ORDER))).isEqualTo(reordered.sample());
    }

    @Test
    void aChangeWithinAClassThatAppearsOnlyAtRunTimeIsAMiss() throws Exception {
        String types = "interface Order {} record Rush(Fee fee) implements Order {} record Fee(int cents) {}";
        String sample = "new Rush(new Fee(5))";
        byte[] bytes = new Release(folder, types, sample).encodeSample(ORDER);
        Release same = new Release(folder, types, sample);
        Release renamed = new Release(folder, types.replace("cents", "euros"), sample);
        Release removed = new Release(folder, "interface Order {}", "null");

        assertThat(same.codec(ORDER).decode(bytes)).isEqualTo(same.sample());
        assertThatThrownBy(() -> renamed.codec(ORDER).decode(bytes))
                .hasMessageEndingWith("com.shop.Rush was written with another structure");
        assertThatThrownBy(() -> removed.codec(ORDER).decode(bytes)).hasMessageEndingWith("a class that is missing");
    }

    @Test
    void aTypeThatMentionsAMissingClassHasACodecThatRefuses() throws Exception {
        Release release = new Release(folder, "class Order { Extra extra; } class Extra {}", "new Order()");
        Files.delete(release.classes.resolve("com/shop/Extra.class"));

        assertThat(release.codec(ORDER).isImmutable(release.sample())).isFalse();
        assertThatThrownBy(() -> release.encodeSample(ORDER)).isInstanceOf(UnstorableValueException.class);
    }
}
