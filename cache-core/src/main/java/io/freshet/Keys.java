package io.freshet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one text form of a key, as the outbox, the log and Redis hold it.
 *
 * <p>Parts are joined by commas. Within a part, {@code \\}, {@code \,}, {@code \n} and {@code \0} stand for a
 * backslash, a comma, a line feed and NUL. A null part is {@code \N}, and a key of no parts is {@code \E}.
 */
public final class Keys {

    /** The longest key, in UTF-8 bytes of its text form. */
    public static final int MAX_BYTES = 4096;

    private static final String SPECIAL = "\\,\n\0";
    private static final String ESCAPED = "\\,n0";
    private static final String NULL_PART = "\\N";
    private static final String NO_PARTS = "\\E";

    private Keys() {}

    /** Returns the part for a value of one of the types that {@link KeyCodec#of} takes, other than a record. */
    public static String part(Object value) {
        if (value instanceof BigDecimal number) {
            // 1E+999999999 is short until it is written out.
            if (Math.abs((long) number.scale()) + number.precision() > 2L * MAX_BYTES) {
                throw tooLong();
            }
            return number.stripTrailingZeros().toPlainString();
        }
        if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        }
        return value instanceof Enum<?> constant ? constant.name() : value.toString();
    }

    /**
     * Returns the text form.
     *
     * @throws IllegalArgumentException if it exceeds {@link #MAX_BYTES} or holds half of a surrogate pair
     */
    public static String join(List<? extends @Nullable String> parts) {
        if (parts.isEmpty()) {
            return NO_PARTS;
        }
        String only = parts.size() == 1 ? parts.get(0) : null;
        if (only != null && isPlain(only)) {
            return only;
        }
        StringBuilder text = new StringBuilder();
        for (String part : parts) {
            if (part == null) {
                text.append(NULL_PART);
            } else {
                escape(part, text);
            }
            text.append(',');
        }
        String key = text.substring(0, text.length() - 1);
        if (key.length() > MAX_BYTES / 3 && key.getBytes(UTF_8).length > MAX_BYTES) {
            throw tooLong();
        }
        return key;
    }

    /** Whether the part is its own text form, as most are. */
    private static boolean isPlain(String part) {
        for (int i = 0; i < part.length(); i++) {
            char next = part.charAt(i);
            if (SPECIAL.indexOf(next) >= 0 || Character.isSurrogate(next)) {
                return false;
            }
        }
        return part.length() <= MAX_BYTES / 3;
    }

    private static void escape(String part, StringBuilder text) {
        if (text.length() + part.length() > MAX_BYTES) {
            throw tooLong();
        }
        for (int i = 0; i < part.length(); ) {
            int codePoint = part.codePointAt(i);
            i += Character.charCount(codePoint);
            // UTF-8 would turn it into '?', and two keys into one.
            if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                throw new IllegalArgumentException("The key holds half of a surrogate pair");
            }
            int special = SPECIAL.indexOf(codePoint);
            if (special < 0) {
                text.appendCodePoint(codePoint);
            } else {
                text.append('\\').append(ESCAPED.charAt(special));
            }
        }
    }

    /**
     * Returns the parts of a text form.
     *
     * @throws IllegalArgumentException if a backslash starts none of the escapes
     */
    public static List<@Nullable String> split(String key) {
        List<@Nullable String> parts = new ArrayList<>(2);
        if (key.equals(NO_PARTS)) {
            return parts;
        }
        int start = 0;
        for (int i = 0; i < key.length(); i += key.charAt(i) == '\\' ? 2 : 1) {
            if (key.charAt(i) == ',') {
                parts.add(unescape(key.substring(start, i)));
                start = i + 1;
            }
        }
        parts.add(unescape(key.substring(start)));
        return parts;
    }

    private static @Nullable String unescape(String part) {
        if (part.indexOf('\\') < 0) {
            return part;
        }
        if (part.equals(NULL_PART)) {
            return null;
        }
        StringBuilder text = new StringBuilder(part.length());
        for (int i = 0; i < part.length(); i++) {
            char next = part.charAt(i);
            if (next == '\\') {
                int special = ++i < part.length() ? ESCAPED.indexOf(part.charAt(i)) : -1;
                if (special < 0) {
                    throw new IllegalArgumentException("In a key, a backslash must be followed by \\, a comma, n or 0");
                }
                next = SPECIAL.charAt(special);
            }
            text.append(next);
        }
        return text.toString();
    }

    private static IllegalArgumentException tooLong() {
        return new IllegalArgumentException("The key is longer than " + MAX_BYTES + " bytes");
    }
}
