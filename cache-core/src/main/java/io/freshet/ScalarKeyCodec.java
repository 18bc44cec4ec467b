package io.freshet;

import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keys of one part. */
final class ScalarKeyCodec<K> implements KeyCodec<K> {

    private static final Map<Class<?>, Function<String, ?>> PARSERS = Map.<Class<?>, Function<String, ?>>ofEntries(
            Map.entry(String.class, text -> text),
            Map.entry(Long.class, Long::valueOf),
            Map.entry(Integer.class, Integer::valueOf),
            Map.entry(Short.class, Short::valueOf),
            Map.entry(BigInteger.class, BigInteger::new),
            Map.entry(BigDecimal.class, BigDecimal::new),
            Map.entry(Boolean.class, Boolean::valueOf),
            Map.entry(UUID.class, UUID::fromString),
            Map.entry(LocalDate.class, LocalDate::parse),
            Map.entry(LocalDateTime.class, LocalDateTime::parse),
            Map.entry(Instant.class, Instant::parse));

    private final Function<String, ? extends @Nullable Object> parser;

    ScalarKeyCodec(Class<K> type) {
        if (type.isEnum()) {
            Map<String, K> constants =
                    Arrays.stream(type.getEnumConstants()).collect(Collectors.toMap(Keys::part, constant -> constant));
            // A normaliser may have changed the name's case.
            Map<String, K> ignoringCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            ignoringCase.putAll(new TreeMap<>(constants));
            parser = name -> constants.getOrDefault(name, ignoringCase.get(name));
            return;
        }
        Function<String, ?> known =
                PARSERS.get(MethodType.methodType(type).wrap().returnType());
        if (known == null) {
            throw new IllegalArgumentException(type.getName() + " has no standard text form as a key. Use text, a "
                    + "number, a UUID, a date, an enum or a record of these, or implement KeyCodec.");
        }
        parser = known;
    }

    @SuppressWarnings("unchecked") // The parser was chosen by K's class.
    K parse(String text) {
        // Numbers take time by the square of their digits, and the log may bring any text.
        if (text.length() > Keys.MAX_BYTES) {
            throw new IllegalArgumentException("The key is longer than " + Keys.MAX_BYTES + " bytes");
        }
        Object key = parser.apply(text);
        if (key == null) {
            throw new IllegalArgumentException("The key names no constant of its enum");
        }
        return (K) key;
    }

    @Override
    public List<@Nullable String> toParts(K key) {
        return Collections.<@Nullable String>singletonList(Keys.part(key));
    }

    @Override
    public K fromParts(List<@Nullable String> parts) {
        String part = parts.size() == 1 ? parts.get(0) : null;
        if (part == null) {
            throw new IllegalArgumentException("The key must have one part, which is not null");
        }
        return parse(part);
    }
}
