package io.freshet;

import static io.freshet.fuzz.Allocation.inProportionTo;
import static io.freshet.fuzz.Samples.key;
import static io.freshet.fuzz.Samples.keyParts;
import static io.freshet.fuzz.Samples.listOf;
import static io.freshet.fuzz.Samples.number;
import static io.freshet.fuzz.Samples.oneOf;
import static io.freshet.fuzz.Samples.text;
import static io.freshet.fuzz.Samples.withLoneSurrogate;
import static io.freshet.fuzz.Seeds.forAll;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.freshet.fuzz.Damage;
import io.freshet.log.KeyLines;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** A key that comes back from its text form also differs there from every other key. */
class KeyPropertiesTest {

    record Composite(String first, long number, String last) {}

    private static Object typedKey(Random random) {
        long number = number(random);
        LocalDate date = LocalDate.ofEpochDay(number % LocalDate.MAX.toEpochDay());
        long nanos = random.nextBoolean() ? 0 : random.nextLong(LocalTime.MAX.toNanoOfDay());
        return oneOf(
                random,
                List.of(
                        text(random),
                        number,
                        (int) number,
                        (short) number,
                        BigInteger.valueOf(number).pow(random.nextInt(6)),
                        random.nextBoolean(),
                        new UUID(number, number(random)),
                        date,
                        LocalDateTime.of(date, LocalTime.ofNanoOfDay(nanos)),
                        Instant.ofEpochSecond(number % Instant.MAX.getEpochSecond(), nanos),
                        DayOfWeek.of(random.nextInt(1, 8)),
                        new Composite(text(random), number, random.nextBoolean() ? null : text(random))));
    }

    @SuppressWarnings("unchecked")
    private static KeyCodec<Object> codecOf(Object key) {
        return (KeyCodec<Object>) KeyCodec.of(key.getClass());
    }

    private static String textOf(Object key) {
        return Keys.join(codecOf(key).toParts(key));
    }

    @Test
    void anyPartsComeBackFromOneLineOfUtf8() {
        forAll(5000, random -> {
            List<String> parts = keyParts(random);
            String text = Keys.join(parts);

            assertThat(text).doesNotContain("\n", "\0");
            assertThat(Keys.split(new String(text.getBytes(UTF_8), UTF_8))).isEqualTo(parts);
        });
    }

    @Test
    void allShortKeysOfTheSpecialCharactersDiffer() {
        List<String> parts = new ArrayList<>(Arrays.asList(null, ""));
        List<String> special = List.of("\\", ",", "\n", "\0", "n", "N", "0", "E");
        for (String first : special) {
            parts.add(first);
            special.forEach(second -> parts.add(first + second));
        }
        List<String> texts = new ArrayList<>(List.of(Keys.join(List.of())));
        for (String first : parts) {
            texts.add(Keys.join(Arrays.asList(first)));
            parts.forEach(second -> texts.add(Keys.join(Arrays.asList(first, second))));
        }

        assertThat(texts).doesNotHaveDuplicates();
    }

    @Test
    void halfOfASurrogatePairIsRefused() {
        forAll(1000, random -> {
            List<String> parts = keyParts(random);
            parts.add(random.nextInt(parts.size() + 1), withLoneSurrogate(random));

            assertThatIllegalArgumentException().isThrownBy(() -> Keys.join(parts));
        });
    }

    @Test
    void theLimitIsInBytesOfTheTextForm() {
        forAll(100, random -> {
            String part = text(random).repeat(random.nextInt(30));
            String longest = part + "a".repeat(Keys.MAX_BYTES - textOf(part).getBytes(UTF_8).length);

            assertThat(Keys.split(textOf(longest))).containsExactly(longest);
            assertThatIllegalArgumentException().isThrownBy(() -> textOf(longest + "a"));
        });
    }

    @Test
    void aKeyOfAnyStandardTypeComesBackEqual() {
        forAll(5000, random -> {
            Object key = typedKey(random);

            assertThat(codecOf(key).fromParts(Keys.split(textOf(key)))).isEqualTo(key);
        });
    }

    @Test
    void aDecimalKeepsItsValueAndLosesItsScale() {
        forAll(1000, random -> {
            BigDecimal key = BigDecimal.valueOf(number(random), random.nextInt(-30, 30));

            assertThat(textOf(key.setScale(key.scale() + random.nextInt(9)))).isEqualTo(textOf(key));
            assertThat((BigDecimal) codecOf(key).fromParts(Keys.split(textOf(key))))
                    .isEqualByComparingTo(key);
        });
    }

    @Test
    void keysComeBackFromTheirLines() {
        forAll(2000, random -> {
            List<String> keys = listOf(random, 1, 5, () -> key(random));

            assertThat(KeyLines.split(KeyLines.join(keys))).isEqualTo(keys);
        });
    }

    @Test
    void anyOtherTextIsAKeyOrIsRefusedCheaply() {
        forAll(5000, random -> {
            Object key = random.nextInt(8) == 0 ? BigDecimal.valueOf(number(random), 2) : typedKey(random);
            String text = Damage.to(textOf(key), random);

            Object read = inProportionTo(
                    text.length(), RuntimeException.class, () -> codecOf(key).fromParts(Keys.split(text)));

            assertThat(read == null || key.getClass().isInstance(read)).isTrue();
        });
    }

    /** Parsing a number takes time by the square of its digits, and a node parses while it applies a round. */
    @Test
    void aTextLongerThanAnyKeyIsNotParsed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KeyCodec.of(BigInteger.class).fromParts(List.of("9".repeat(Keys.MAX_BYTES + 1))));
    }
}
