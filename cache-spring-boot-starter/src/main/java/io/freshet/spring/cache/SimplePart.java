package io.freshet.spring.cache;

import io.freshet.Keys;
import java.io.File;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.URI;
import java.net.URL;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Base64;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TimeZone;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A value that is one part of a key.
 *
 * @param kind tells apart values of one text; see {@link CacheKey}
 */
record SimplePart(String text, String kind) {
    static final String NUMBER = "number";
    static final String TEXT = "text";

    /** Their text says all that {@code equals} compares. */
    private static final List<Class<?>> PRINTED = List.of(
            Boolean.class,
            UUID.class,
            TemporalAccessor.class,
            TemporalAmount.class,
            Locale.class,
            Currency.class,
            URI.class,
            URL.class,
            File.class,
            Method.class,
            OptionalInt.class,
            OptionalLong.class,
            OptionalDouble.class);

    /** Returns null for any other value. */
    static @Nullable SimplePart of(Object value) {
        if (value instanceof CharSequence || value instanceof Character) {
            return new SimplePart(value.toString(), TEXT);
        }
        if (value instanceof Number number) {
            return isOfTheJdk(number) ? ofNumber(number) : null;
        }
        if (value instanceof Enum<?> constant) {
            return new SimplePart(constant.name(), constant.getDeclaringClass().getName());
        }
        SimplePart time = ofTime(value);
        return time != null ? time : ofOther(value);
    }

    private static SimplePart ofNumber(Number number) {
        if (number instanceof Double || number instanceof Float) {
            String text = number.toString();
            return new SimplePart(
                    Double.isFinite(number.doubleValue()) ? Keys.part(new BigDecimal(text)) : text, NUMBER);
        }
        // 1.5 and 1.50 name one row, but a method may answer them differently.
        return new SimplePart(
                Keys.part(number),
                number instanceof BigDecimal decimal && decimal.scale() != 0 ? NUMBER + decimal.scale() : NUMBER);
    }

    private static @Nullable SimplePart ofTime(Object value) {
        if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            TemporalAccessor time = (TemporalAccessor) value;
            return new SimplePart(
                    Instant.from(time).toString(), ZoneId.from(time).getId());
        }
        if (value instanceof Calendar time) {
            return new SimplePart(
                    time.toInstant().toString(), time.getTimeZone().getID());
        }
        if (value instanceof java.sql.Date date) {
            return new SimplePart(date.toLocalDate().toString(), "date");
        }
        if (value instanceof java.sql.Time time) {
            return new SimplePart(time.toLocalTime().toString(), "time");
        }
        if (value instanceof Date date) {
            return new SimplePart(date.toInstant().toString(), "instant");
        }
        if (value instanceof ZoneId zone) {
            return new SimplePart(zone.getId(), "zone");
        }
        return value instanceof TimeZone zone ? new SimplePart(zone.getID(), "zone") : null;
    }

    private static @Nullable SimplePart ofOther(Object value) {
        if (value instanceof byte[] bytes) {
            // Its own kind, since a cache that ignores case would take different bytes for the same.
            String text = Base64.getEncoder().encodeToString(bytes);
            return new SimplePart(text, "bytes" + text);
        }
        if (value instanceof Class<?> type) {
            return new SimplePart(type.getName(), "class");
        }
        if (value instanceof InetAddress address) {
            return new SimplePart(address.getHostAddress(), "address");
        }
        if (value instanceof Pattern pattern) {
            return new SimplePart(pattern.flags() + "/" + pattern.pattern(), "pattern");
        }
        if (value instanceof Path || value instanceof Charset) {
            return new SimplePart(value.toString(), value instanceof Path ? "path" : "charset");
        }
        if (isOfTheJdk(value)) {
            for (Class<?> type : PRINTED) {
                if (type.isInstance(value)) {
                    return new SimplePart(Keys.part(value), value.getClass().getName());
                }
            }
        }
        return null;
    }

    static boolean isOfTheJdk(Object value) {
        return value.getClass().getName().startsWith("java.");
    }
}
