package io.freshet;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place in a namespace's log. Its text form, such as {@code 3f9c0a1b5e7d2468-1042}, is safe in a header or cookie.
 *
 * @param logId changes whenever the database may have lost commits; numbers of different logs do not compare
 * @param number the round
 */
public record Version(long logId, long number) {

    private static final Pattern TEXT = Pattern.compile("(\\p{XDigit}{16})-([0-9]{1,18})");

    /** The greatest number, which no node reaches. A reader takes it for the latest write so far. */
    public static final long UNREACHABLE = 999_999_999_999_999_999L;

    /**
     * Reads the text form.
     *
     * @throws IllegalArgumentException if the text did not come from {@link #toString}
     */
    public static Version parse(String text) {
        Matcher matcher = TEXT.matcher(text);
        if (!matcher.matches()) {
            throw new IllegalArgumentException("A version is 16 hexadecimal digits, a hyphen and a number");
        }
        return new Version(HexFormat.fromHexDigitsToLong(matcher.group(1)), Long.parseLong(matcher.group(2)));
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(logId) + '-' + number;
    }
}
