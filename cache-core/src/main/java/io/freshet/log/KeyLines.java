package io.freshet.log;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** Many keys as one text, a key on each line. The text form of a key never holds a line feed. */
public final class KeyLines {

    private KeyLines() {}

    /** There must be at least one key: the empty text is the empty key. */
    public static String join(Collection<String> keys) {
        return String.join("\n", keys);
    }

    public static List<String> split(String lines) {
        return Arrays.asList(lines.split("\n", -1));
    }
}
