package io.freshet.service.node.table;

import io.freshet.KeyCodec;
import io.freshet.Keys;
import io.freshet.service.node.problem.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link Keys} for text from a client, whose fault it is if that is refused. */
public final class KeyText {

    /** For caches whose keys are their own text form. */
    public static final KeyCodec<String> CODEC = new KeyCodec<>() {
        @Override
        public List<@Nullable String> toParts(String key) {
            return Keys.split(key);
        }

        @Override
        public String fromParts(List<@Nullable String> parts) {
            return Keys.join(parts);
        }
    };

    private KeyText() {}

    public static String join(List<? extends @Nullable String> parts) {
        try {
            return Keys.join(parts);
        } catch (IllegalArgumentException e) {
            throw Problem.malformed(String.valueOf(e.getMessage()));
        }
    }

    static List<@Nullable String> split(String key) {
        try {
            return Keys.split(key);
        } catch (IllegalArgumentException e) {
            throw Problem.malformed(String.valueOf(e.getMessage()));
        }
    }

    /** Refuses a part before any work is spent on it: parsing a long number takes quadratic time. */
    static void requireShort(String part) {
        if (part.length() > Keys.MAX_BYTES) {
            throw Problem.malformed("The key is longer than " + Keys.MAX_BYTES + " bytes");
        }
    }
}
