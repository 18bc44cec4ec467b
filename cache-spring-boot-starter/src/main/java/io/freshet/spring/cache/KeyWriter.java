package io.freshet.spring.cache;

import static java.util.Objects.requireNonNullElse;

import io.freshet.Keys;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.Currency;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;

/** Spells one key as parts, the same in every JVM; {@code docs/formats.md} has the rules. For one thread. */
final class KeyWriter {
    /** The lowest bit of a kind. */
    static final int NAMES_A_CLASS = 1;

    static final int NUMBER = "number".hashCode() << 1;
    static final int TEXT = "text".hashCode() << 1;

    private static final int MAX_DEPTH = 32;

    /** A character takes at most three bytes of a key's text. */
    private static final int SURELY_SHORT = Keys.MAX_BYTES / 3;

    /** Starts every part that is not data. Text that starts with it gets a second one. */
    private static final String MARK = "\0";

    private final List<@Nullable String> parts = new ArrayList<>(4);
    private int kinds;
    private boolean namesAClass;
    private int depth;

    private KeyWriter() {}

    static boolean isPlain(String text) {
        return text.length() < SURELY_SHORT && !text.startsWith(MARK);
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
        for (String part : parts) {
            length += part == null ? 1 : part.length() + 1;
        }
        Object canonical = length < SURELY_SHORT || fits() ? CacheKey.CODEC.fromParts(parts) : MARK + '#' + digest();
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
        if (value instanceof CharSequence || value instanceof Character) {
            String text = value.toString();
            add(text.startsWith(MARK) ? MARK + text : text, "text");
        } else if (value instanceof Double || value instanceof Float) {
            boolean finite = Double.isFinite(((Number) value).doubleValue());
            add(finite ? Keys.part(new BigDecimal(value.toString())) : value.toString(), "number");
        } else if (value instanceof Number && isOfTheJdk(value)) {
            add(Keys.part(value), "number");
        } else if (value instanceof Enum<?> constant) {
            add(constant.name(), constant.getDeclaringClass().getName());
        } else if (value instanceof byte[] bytes) {
            add(Base64.getEncoder().encodeToString(bytes), "bytes");
        } else if (value instanceof Class<?> type) {
            add(type.getName(), "class");
        } else if (value instanceof Optional<?> optional) {
            write(optional.orElse(null));
        } else {
            return writeStandard(value) || writeContainer(value);
        }
        return true;
    }

    private boolean writeStandard(Object value) {
        if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            TemporalAccessor time = (TemporalAccessor) value;
            add(Instant.from(time).toString(), ZoneId.from(time).getId());
        } else if (value instanceof java.sql.Date date) {
            add(date.toLocalDate().toString(), "date");
        } else if (value instanceof java.sql.Time time) {
            add(time.toLocalTime().toString(), "time");
        } else if (value instanceof Date date) {
            add(date.toInstant().toString(), "instant");
        } else if (value instanceof ZoneId zone) {
            add(zone.getId(), "zone");
        } else if (isOfTheJdk(value)
                && (value instanceof Boolean
                        || value instanceof UUID
                        || value instanceof TemporalAccessor
                        || value instanceof TemporalAmount
                        || value instanceof Locale
                        || value instanceof Currency
                        || value instanceof URI)) {
            add(Keys.part(value), value.getClass().getName());
        } else {
            return false;
        }
        return true;
    }

    private boolean writeContainer(Object value) {
        if (value instanceof Set<?> set) {
            writeUnordered(set, '{');
        } else if (value instanceof Map<?, ?> map) {
            writeUnordered(
                    map.entrySet().stream()
                            .map(entry -> new SimpleKey(entry.getKey(), entry.getValue()))
                            .toList(),
                    '<');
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

    private static boolean isOfTheJdk(Object value) {
        return value.getClass().getName().startsWith("java.");
    }

    private void add(String part, String kind) {
        parts.add(part);
        addKind(kind);
    }

    private void addKind(String kind) {
        kinds = 31 * kinds + kind.hashCode();
    }
}
