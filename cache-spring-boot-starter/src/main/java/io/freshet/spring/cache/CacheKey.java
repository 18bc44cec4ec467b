package io.freshet.spring.cache;

import io.freshet.KeyCodec;
import java.util.ArrayList;
import java.util.Arrays;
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
 * @param canonical a {@code Long} or a {@code String} for one part, and otherwise {@link Parts}
 */
record CacheKey(Object canonical, int kind) {
    private static final int LONGEST_NUMBER = 20;

    /** Each is null, or as a key of one part would be. So a hit need not spell its numbers out. */
    @SuppressWarnings("ArrayRecordComponent") // Compared by its elements.
    record Parts(@Nullable Object[] each) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Parts parts && Arrays.equals(each, parts.each);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(each);
        }
    }

    static final KeyCodec<Object> CODEC = new KeyCodec<>() {
        @Override
        public List<@Nullable String> toParts(Object key) {
            if (!(key instanceof Parts parts)) {
                return Collections.<@Nullable String>singletonList(key.toString());
            }
            List<@Nullable String> texts = new ArrayList<>(parts.each().length);
            for (Object part : parts.each()) {
                texts.add(part == null ? null : part.toString());
            }
            return Collections.unmodifiableList(texts);
        }

        @Override
        public Object fromParts(List<@Nullable String> texts) {
            @Nullable Object[] parts = new Object[texts.size()];
            for (int i = 0; i < parts.length; i++) {
                String text = texts.get(i);
                parts[i] = text == null ? null : single(text);
            }
            Object only = parts.length == 1 ? parts[0] : null;
            return only != null ? only : new Parts(parts);
        }
    };

    /** Throws {@link IllegalArgumentException} for a key that would differ between processes. */
    static CacheKey of(@Nullable Object key) {
        Object plain = plain(key);
        return plain != null ? new CacheKey(plain, plainKind(key)) : KeyWriter.ofKey(key);
    }

    /** The key that Spring's default generator makes of these arguments. */
    static CacheKey ofArguments(@Nullable Object[] arguments) {
        if (arguments.length == 1) {
            return of(arguments[0]);
        }
        @Nullable Object[] parts = new Object[arguments.length];
        int kind = 0;
        int length = 0;
        for (int i = 0; i < parts.length; i++) {
            parts[i] = plain(arguments[i]);
            kind = 31 * kind + plainKind(arguments[i]);
            length += 1 + (parts[i] instanceof String text ? text.length() : LONGEST_NUMBER);
            if (parts[i] == null || length >= KeyWriter.SURELY_SHORT) {
                return KeyWriter.ofArguments(arguments);
            }
        }
        return new CacheKey(new Parts(parts), kind);
    }

    /** Returns null for a value that only {@link KeyWriter} can spell. */
    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Integer number) {
            return number.longValue();
        }
        if (value instanceof String text) {
            return KeyWriter.isPlain(text) ? single(text) : null;
        }
        return value instanceof Long ? value : null;
    }

    private static int plainKind(@Nullable Object value) {
        return value instanceof String ? KeyWriter.TEXT : KeyWriter.NUMBER;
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
