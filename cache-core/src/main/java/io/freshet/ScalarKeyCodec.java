package io.freshet;

import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keys of one part. */
final class ScalarKeyCodec<K> implements KeyCodec<K> {

    private static final Map<Class<?>, Function<String, ?>> PARSERS = Map.of(
            String.class, text -> text,
            Long.class, Long::valueOf,
            Integer.class, Integer::valueOf,
            Short.class, Short::valueOf,
            BigInteger.class, BigInteger::new,
            BigDecimal.class, BigDecimal::new,
            Boolean.class, Boolean::valueOf,
            UUID.class, UUID::fromString,
            LocalDate.class, LocalDate::parse,
            Instant.class, Instant::parse);

    private final Function<String, ? extends @Nullable Object> parser;

    ScalarKeyCodec(Class<K> type) {
        if (type.isEnum()) {
            Map<String, K> constants = Arrays.stream(type.getEnumConstants())
                    .collect(Collectors.toMap(ScalarKeyCodec::format, constant -> constant));
            parser = constants::get;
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

    static String format(Object key) {
        if (key instanceof BigDecimal number) {
            // 1E+999999999 is short until it is written out.
            if (Math.abs((long) number.scale()) + number.precision() > 2L * Keys.MAX_BYTES) {
                throw Keys.tooLong();
            }
            return number.stripTrailingZeros().toPlainString();
        }
        return key instanceof Enum<?> constant ? constant.name() : key.toString();
    }

    @SuppressWarnings("unchecked") // The parser was chosen by K's class.
    K parse(String text) {
        Object key = parser.apply(text);
        if (key == null) {
            throw new IllegalArgumentException("The key names no constant of its enum");
        }
        return (K) key;
    }

    @Override
    public List<@Nullable String> toParts(K key) {
        return Collections.<@Nullable String>singletonList(format(key));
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
