package io.freshet.spring.cache;

import io.freshet.KeyCodec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Any key of Spring's, as a node holds it.
 *
 * <p>Keys with equal parts are one entry, so that an eviction reaches it from any route. Their kinds may still differ,
 * as for {@code 42} and {@code "42"}, or two records with equal components. An entry notes the kind that it was stored
 * under, and a method never gets a value that was stored under another.
 *
 * @param canonical a {@code Long} or a {@code String} for one part, and otherwise the list of parts
 */
record CacheKey(Object canonical, int kind) {
    static final KeyCodec<Object> CODEC = new KeyCodec<>() {
        @Override
        @SuppressWarnings("unchecked") // Only fromParts makes lists.
        public List<@Nullable String> toParts(Object key) {
            return key instanceof List<?> parts
                    ? (List<@Nullable String>) parts
                    : Collections.<@Nullable String>singletonList(key.toString());
        }

        @Override
        public Object fromParts(List<@Nullable String> parts) {
            String only = parts.size() == 1 ? parts.get(0) : null;
            return only != null
                    ? single(only)
                    : Collections.<@Nullable String>unmodifiableList(new ArrayList<@Nullable String>(parts));
        }
    };

    /** Throws {@link IllegalArgumentException} for a key that would differ between processes. */
    static CacheKey of(@Nullable Object key) {
        if (key instanceof Long) {
            return new CacheKey(key, KeyWriter.NUMBER);
        }
        if (key instanceof Integer number) {
            return new CacheKey(number.longValue(), KeyWriter.NUMBER);
        }
        if (key instanceof String text && KeyWriter.isPlain(text)) {
            return new CacheKey(single(text), KeyWriter.TEXT);
        }
        return KeyWriter.ofKey(key);
    }

    /** The key that Spring's default generator makes of these arguments. */
    static CacheKey ofArguments(@Nullable Object[] arguments) {
        return arguments.length == 1 ? of(arguments[0]) : KeyWriter.ofArguments(arguments);
    }

    /** Whether one who names no method may have a value that was stored under the other kind. */
    boolean isInterchangeableWith(int otherKind) {
        return kind == otherKind || ((kind | otherKind) & KeyWriter.NAMES_A_CLASS) == 0;
    }

    private static Object single(String part) {
        int length = part.length();
        int first = length > 1 && part.charAt(0) == '-' ? 1 : 0;
        if (length == first || length - first > 19 || (part.charAt(first) == '0' && length > 1)) {
            return part;
        }
        for (int i = first; i < length; i++) {
            if (part.charAt(i) < '0' || part.charAt(i) > '9') {
                return part;
            }
        }
        try {
            return Long.valueOf(part);
        } catch (NumberFormatException e) {
            return part;
        }
    }
}
