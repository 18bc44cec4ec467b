package io.freshet.spring.cache;

import static java.util.Objects.requireNonNullElse;

import io.freshet.Keys;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;

/** Spells one key as parts, the same in every JVM; {@code docs/formats.md} has the rules. For one thread. */
final class KeyWriter {
    /** The lowest bit of a kind. */
    static final int NAMES_A_CLASS = 1;

    static final int NUMBER = SimplePart.NUMBER.hashCode() << 1;
    static final int TEXT = SimplePart.TEXT.hashCode() << 1;

    private static final int MAX_DEPTH = 32;

    /** A character takes at most three bytes of a key's text. */
    static final int SURELY_SHORT = Keys.MAX_BYTES / 3;

    /** Starts every part that is not data. Text that starts with it gets a second one. */
    private static final String MARK = "\0";

    private final List<@Nullable String> parts = new ArrayList<>(4);
    private int kinds;
    private boolean namesAClass;
    private int depth;

    private KeyWriter() {}

    static boolean isPlain(String text) {
        return text.length() < SURELY_SHORT && !text.startsWith(MARK) && !hasSurrogate(text);
    }

    /** Half of a pair has no UTF-8 form. */
    private static boolean hasSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    /** The components of a composite key are its parts, so that it matches a table's columns. */
    static CacheKey ofKey(@Nullable Object key) {
        KeyWriter writer = new KeyWriter();
        if (key == null || !writer.writeLeaf(key)) {
            writer.writeComposite(key);
        }
        return writer.key();
    }

    static CacheKey ofArguments(@Nullable Object[] arguments) {
        KeyWriter writer = new KeyWriter();
        for (Object argument : arguments) {
            writer.write(argument);
        }
        return writer.key();
    }

    private CacheKey key() {
        long length = 0;
        boolean surrogates = false;
        for (String part : parts) {
            length += part == null ? 1 : part.length() + 1;
            surrogates |= part != null && hasSurrogate(part);
        }
        Object canonical = (length < SURELY_SHORT && !surrogates) || fits()
                ? CacheKey.CODEC.fromParts(parts)
                : MARK + '#' + digest();
        return new CacheKey(canonical, (kinds << 1) | (namesAClass ? NAMES_A_CLASS : 0));
    }

    private boolean fits() {
        try {
            return !Keys.join(parts).isEmpty();
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private String digest() {
        try {
            MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
            for (String part : parts) {
                ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + (part == null ? 0 : 2 * part.length()));
                bytes.putInt(part == null ? -1 : part.length()).asCharBuffer().put(requireNonNullElse(part, ""));
                sha256.update(bytes.array());
            }
            return HexFormat.of().formatHex(sha256.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private void write(@Nullable Object value) {
        if (++depth > MAX_DEPTH) {
            throw new IllegalArgumentException(
                    "A cache key is nested more than " + MAX_DEPTH + " deep, or holds itself");
        }
        if (value == null) {
            parts.add(null);
        } else if (!writeLeaf(value)) {
            parts.add(MARK + '(');
            writeComposite(value);
            parts.add(MARK + ')');
        }
        depth--;
    }

    private void writeComposite(@Nullable Object value) {
        if (value == null) {
            parts.add(null);
            return;
        }
        if (!(value instanceof SimpleKey)) {
            addKind(value.getClass().getName());
            namesAClass = true;
        }
        KeyFields.of(value).forEach(this::write);
    }

    /** Returns false for a record or a bean. */
    private boolean writeLeaf(Object value) {
        SimplePart simple = SimplePart.of(value);
        if (simple != null) {
            parts.add(simple.text().startsWith(MARK) ? MARK + simple.text() : simple.text());
            addKind(simple.kind());
        } else if (value instanceof Optional<?> optional) {
            write(optional.orElse(null));
        } else if (value instanceof Map.Entry<?, ?> entry) {
            write(new SimpleKey(entry.getKey(), entry.getValue()));
        } else {
            return writeContainer(value);
        }
        return true;
    }

    private boolean writeContainer(Object value) {
        if (value instanceof Set<?> set) {
            writeUnordered(set, '{');
        } else if (value instanceof Map<?, ?> map) {
            writeUnordered(map.entrySet(), '<');
        } else if (value instanceof Collection<?> || value.getClass().isArray()) {
            parts.add(MARK + '[');
            for (Object element : KeyFields.elements(value)) {
                write(element);
            }
            parts.add(MARK + ']');
        } else {
            return false;
        }
        return true;
    }

    /** Hash order differs between JVMs, so the elements are sorted by their parts. */
    private void writeUnordered(Collection<?> elements, char opening) {
        List<KeyWriter> written = new ArrayList<>();
        for (Object element : elements) {
            KeyWriter each = new KeyWriter();
            each.depth = depth;
            each.write(element);
            written.add(each);
        }
        written.sort((first, second) ->
                Arrays.compare(first.parts.toArray(String[]::new), second.parts.toArray(String[]::new)));
        parts.add(MARK + opening);
        for (KeyWriter each : written) {
            parts.addAll(each.parts);
            kinds = 31 * kinds + each.kinds;
            namesAClass |= each.namesAClass;
        }
        parts.add(MARK + ']');
    }

    private void addKind(String kind) {
        kinds = 31 * kinds + kind.hashCode();
    }
}
