package io.freshet.spring;

import java.text.Normalizer;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A difference between two spellings of a key that the database ignores. */
public enum KeyLeniency {
    /** As in {@code citext}, or a case-insensitive collation. */
    CASE,
    /** As in an accent-insensitive collation. */
    ACCENTS,
    /** As in {@code char(n)}. */
    TRAILING_SPACES;

    private static final Pattern MARKS = Pattern.compile("\\p{Mn}+");

    /** Returns null if nothing is ignored. */
    static @Nullable UnaryOperator<String> normaliser(Set<KeyLeniency> ignored) {
        if (ignored.isEmpty()) {
            return null;
        }
        return given -> {
            String part = ignored.contains(ACCENTS) ? withoutAccents(given) : given;
            int end = part.length();
            while (ignored.contains(TRAILING_SPACES) && end > 0 && part.charAt(end - 1) == ' ') {
                end--;
            }
            // Letter by letter, as databases do: String.toLowerCase looks at a letter's neighbours.
            StringBuilder normal = new StringBuilder(end);
            part.substring(0, end)
                    .codePoints()
                    .forEach(letter -> normal.appendCodePoint(
                            ignored.contains(CASE) ? Character.toLowerCase(Character.toUpperCase(letter)) : letter));
            return normal.toString();
        };
    }

    /** Composed again, or Korean text would come out three times as long. */
    private static String withoutAccents(String text) {
        String apart = Normalizer.normalize(text, Normalizer.Form.NFD);
        return Normalizer.normalize(MARKS.matcher(apart).replaceAll(""), Normalizer.Form.NFC);
    }
}
