package io.freshet.values;

import static io.freshet.values.HeapLayout.array;
import static io.freshet.values.HeapLayout.instance;
import static io.freshet.values.HeapLayout.object;

import io.freshet.Codec;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.RandomAccess;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TimeZone;
import java.util.Vector;
import org.jspecify.annotations.Nullable;

/** The heap that one object takes with its hidden insides, but without the items that its form lists. */
final class OwnBytes {

    /** The calendar that a date makes and keeps once it is printed, or the rules of a zone with a fixed offset. */
    private static final long CALENDAR_STATE = object(16, 112);

    /** A key's copy in lower case, and its place in a second map. */
    private static final long FOLDED_KEY = object(8, 96);

    private OwnBytes() {}

    static long ofLeaf(Object value) {
        if (value instanceof String text) {
            return Codec.text().heapBytes(text, -1);
        }
        if (value instanceof Enum<?> || value instanceof Boolean || value instanceof ZoneOffset) {
            // The JVM has one of each, however many values refer to it.
            return 0;
        }
        Class<?> type = value.getClass();
        return type.isArray()
                ? array(type.getComponentType(), Array.getLength(value))
                : instance(type) + (value instanceof Number number ? insideNumber(number) : insideOther(value));
    }

    @SuppressWarnings("ReferenceEquality") // It gives the same BigInteger twice only if it holds one.
    private static long insideNumber(Number number) {
        if (number instanceof BigDecimal decimal) {
            BigInteger digits = decimal.unscaledValue();
            // It keeps its text once a reader has printed it.
            long text = instance(String.class) + array(byte.class, digits.bitLength() / 3 + 2);
            return text + (digits == decimal.unscaledValue() ? ofLeaf(digits) : 0);
        }
        return number instanceof BigInteger integer ? array(int.class, integer.bitLength() / Integer.SIZE + 1) : 0;
    }

    private static long insideOther(Object value) {
        if (value instanceof LocalDateTime) {
            return instance(LocalDate.class) + instance(LocalTime.class);
        } else if (value instanceof OffsetTime) {
            return instance(LocalTime.class);
        } else if (value instanceof OffsetDateTime time) {
            return ofLeaf(time.toLocalDateTime());
        } else if (value instanceof ZonedDateTime time) {
            return ofLeaf(time.toLocalDateTime()) + ofLeaf(time.getZone());
        } else if (value instanceof ZoneId zone) {
            return ofLeaf(zone.getId()) + (zone.getRules().isFixedOffset() ? CALENDAR_STATE : 0);
        } else if (value instanceof URI uri) {
            // The whole, its parts, and their decoded forms.
            return 3 * ofLeaf(uri.toString()) + 3 * ofLeaf("");
        } else if (value instanceof BitSet bits) {
            return array(long.class, bits.size() / Long.SIZE);
        } else if (value instanceof StringBuilder text) {
            return array(char.class, text.capacity());
        } else if (value instanceof Calendar) {
            return 3 * CALENDAR_STATE;
        }
        return value instanceof Date || value instanceof TimeZone ? CALENDAR_STATE : 0;
    }

    static long ofComposite(CompositeForm form, Object value, @Nullable Object[] items) {
        Class<?> type = value.getClass();
        if (type.isArray()) {
            return array(Object.class, items.length);
        }
        if (!(form instanceof ContainerForm)) {
            return instance(type)
                    + (SpringValues.isHeaders(type) && items[0] instanceof Map<?, ?> lines
                            ? FOLDED_KEY * (lines.size() + 2)
                            : 0);
        }
        if (form.isFrozen()) {
            // An immutable set or map keeps half of its table empty, and a map keeps the views that it is asked for.
            long views = value instanceof Map<?, ?> ? 3 * object(1, 0) : 0;
            return instance(type) + views + array(Object.class, (value instanceof List<?> ? 1L : 2L) * items.length);
        }
        long size = items.length / form.parts.length;
        long storage = storage(value, size, items);
        if (SpringValues.CASE_INSENSITIVE_MAP.covers().test(type)) {
            storage += FOLDED_KEY * (size + 1);
        } else if (!Classes.isJdk(type)) {
            // Hibernate keeps a snapshot beside the collection.
            storage *= 2;
        }
        return instance(type) + storage;
    }

    /** No collection tells its capacity, so this is the most that growing to its size leaves. */
    private static long storage(Object container, long size, @Nullable Object[] items) {
        Class<?> type = container.getClass();
        // What a view or a set wraps, or the views that a map keeps of itself.
        long inner = type == ArrayList.class ? 0 : instance(LinkedHashMap.class);
        if (container instanceof EnumSet<?> || container instanceof EnumMap<?, ?>) {
            int constants = size > 0 && items[0] instanceof Enum<?> key
                    ? key.getDeclaringClass().getEnumConstants().length
                    : Long.SIZE;
            return container instanceof EnumSet<?>
                    ? array(byte.class, constants / Byte.SIZE + Long.BYTES)
                    : inner + array(Object.class, constants);
        }
        if (container instanceof Vector<?> || container instanceof ArrayDeque<?> || type == PriorityQueue.class) {
            return array(Object.class, Math.max(17, 2 * size + 2));
        }
        if (container instanceof RandomAccess) {
            return inner + array(Object.class, Math.max(10, size + size / 2));
        }
        if (container instanceof List<?> || container instanceof Queue<?>) {
            return inner + size * object(3, 0);
        }
        if (container instanceof SortedSet<?> || container instanceof SortedMap<?, ?>) {
            return inner + (size + 1) * object(5, 1);
        }
        long buckets = Math.max(16, 2 * Long.highestOneBit(size + size / 2));
        int links = type == HashMap.class || type == HashSet.class ? 3 : 5;
        return inner + array(Object.class, buckets) + size * object(links, Integer.BYTES);
    }
}
