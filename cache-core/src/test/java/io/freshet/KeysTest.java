package io.freshet;

import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class KeysTest {

    private record Plate(String country, int number, DayOfWeek day) {}

    private static <K> String text(Class<K> type, K key) {
        KeyCodec<K> codec = KeyCodec.of(type);
        String text = Keys.join(codec.toParts(key));
        assertThat(codec.toParts(codec.fromParts(Keys.split(text)))).isEqualTo(codec.toParts(key));
        return text;
    }

    @Test
    void eachTypeHasOneTextForm() {
        assertThat(text(Long.class, 42L)).isEqualTo("42");
        assertThat(text(int.class, -42)).isEqualTo("-42");
        assertThat(text(BigDecimal.class, new BigDecimal("4.20E+3"))).isEqualTo("4200");
        assertThat(text(BigDecimal.class, new BigDecimal("0.00"))).isEqualTo("0");
        assertThat(text(UUID.class, UUID.fromString("A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11")))
                .isEqualTo("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
        assertThat(text(LocalDate.class, LocalDate.of(2024, 2, 29))).isEqualTo("2024-02-29");
        assertThat(text(Instant.class, Instant.ofEpochMilli(1500))).isEqualTo("1970-01-01T00:00:01.500Z");
        assertThat(text(Plate.class, new Plate("a,b", 7, DayOfWeek.MONDAY))).isEqualTo("a\\,b,7,MONDAY");
        assertThat(text(Plate.class, new Plate(null, 7, null))).isEqualTo("\\N,7,\\N");
    }

    @Test
    void differentPartsStayDifferent() {
        List<List<String>> keys = List.of(
                List.of("a,b", "c"),
                List.of("a", "b,c"),
                List.of("null"),
                asList((String) null),
                List.of("\\N"),
                List.of(),
                List.of("\\E"),
                List.of(""),
                List.of("", ""));

        assertThat(keys.stream().map(Keys::join)).doesNotHaveDuplicates();
    }

    @Test
    void anyPartsComeBackFromOneLineOfText() {
        Random random = new Random(1);
        String[] pieces = {"\\", ",", "\n", "\0", "n", "0", "N", "E", "a", "😀"};
        for (int i = 0; i < 20_000; i++) {
            List<String> parts = new ArrayList<>();
            for (int count = random.nextInt(4); count > 0; count--) {
                StringBuilder part = new StringBuilder();
                random.ints(random.nextInt(4), 0, pieces.length).forEach(piece -> part.append(pieces[piece]));
                parts.add(random.nextInt(8) == 0 ? null : part.toString());
            }

            assertThat(Keys.join(parts)).doesNotContain("\n", "\0");
            assertThat(Keys.split(Keys.join(parts))).isEqualTo(parts);
        }
    }

    @Test
    void unusableKeysAreRefused() {
        assertThat(Keys.join(List.of("é".repeat(2048)))).hasSize(2048);
        assertThatIllegalArgumentException().isThrownBy(() -> Keys.join(List.of("é".repeat(2049))));
        assertThatIllegalArgumentException().isThrownBy(() -> Keys.join(List.of("\uD800")));
        assertThatIllegalArgumentException().isThrownBy(() -> text(BigDecimal.class, new BigDecimal("1E+999999999")));
        assertThatIllegalArgumentException().isThrownBy(() -> Keys.split("trailing\\"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KeyCodec.of(Object.class))
                .withMessageContaining("java.lang.Object");
    }
}
