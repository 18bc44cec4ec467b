package io.freshet.values;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.DefaultSerializers.CalendarSerializer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.charset.Charset;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The JDK's values that hold no other objects. */
final class JdkValues {

    static final List<BuiltIn> ALL = new JdkValues().list();

    private static final int WIDE_TEXT = 0;

    private final Kryo stock = new Kryo();
    private final List<BuiltIn> values = new ArrayList<>();

    private JdkValues() {}

    static boolean includes(Class<?> type) {
        return type != Object.class
                && ALL.stream().anyMatch(value -> value.covers().test(type));
    }

    private List<BuiltIn> list() {
        add(String.class, true, JdkValues::writeText, JdkValues::readText);
        Stream.of(Boolean.class, Byte.class, Short.class, Character.class, Integer.class, Long.class, Float.class)
                .forEach(type -> addStock(type, true));
        Stream.of(Double.class, BigInteger.class, BigDecimal.class, Currency.class)
                .forEach(type -> addStock(type, true));
        Stream.of(OptionalInt.class, OptionalLong.class, OptionalDouble.class).forEach(type -> addStock(type, true));
        Stream.of(Instant.class, Duration.class, Period.class, Year.class, YearMonth.class, MonthDay.class)
                .forEach(type -> addStock(type, true));
        Stream.of(LocalDate.class, LocalTime.class, LocalDateTime.class, OffsetTime.class, OffsetDateTime.class)
                .forEach(type -> addStock(type, true));
        Stream.of(byte[].class, short[].class, char[].class, int[].class, long[].class, float[].class, double[].class)
                .forEach(type -> addStock(type, false));
        Stream.of(BitSet.class, StringBuilder.class).forEach(type -> addStock(type, false));
        addCalendar();
        Stream.of(Date.class, java.sql.Date.class, Time.class).forEach(type -> addStock(type, false));
        addThoseThatKryoLacksOrAlters();
        Stream.of(Comparator.naturalOrder(), Collections.reverseOrder(), String.CASE_INSENSITIVE_ORDER)
                .forEach(order -> addExactly(order.getClass(), LeafForm.ofConstant(order)));
        return List.copyOf(values);
    }

    private void addThoseThatKryoLacksOrAlters() {
        add(Object.class, true, (output, lock) -> {}, input -> new Object());
        add(boolean[].class, false, JdkValues::writeFlags, JdkValues::readFlags);
        add(UUID.class, true, JdkValues::writeUuid, input -> new UUID(input.readLong(), input.readLong()));
        add(ZonedDateTime.class, true, JdkValues::writeZoned, JdkValues::readZoned);
        add(Timestamp.class, false, (out, time) -> writeInstant(out, time.toInstant()), JdkValues::readTimestamp);
        add(Locale.class, true, JdkValues::writeLocale, JdkValues::readLocale);
        add(AtomicLong.class, false, (out, n) -> out.writeLong(n.get()), in -> new AtomicLong(in.readLong()));
        add(AtomicInteger.class, false, (out, n) -> out.writeInt(n.get()), in -> new AtomicInteger(in.readInt()));
        add(
                AtomicBoolean.class,
                false,
                (out, flag) -> out.writeBoolean(flag.get()),
                in -> new AtomicBoolean(in.readBoolean()));
        addAsText(URI.class, true, URI::toString, URI::create);
        addAsText(ZoneId.class, true, ZoneId::getId, ZoneId::of);
        addAsText(Charset.class, true, Charset::name, Charset::forName);
        addAsText(TimeZone.class, false, TimeZone::getID, TimeZone::getTimeZone);
    }

    /** Kryo writes only the name of its zone, and reads one that it does not know as GMT. */
    private void addCalendar() {
        CalendarSerializer serializer = new CalendarSerializer();
        BiConsumer<Output, GregorianCalendar> writer = (output, calendar) -> {
            TimeZone zone = calendar.getTimeZone();
            if (!TimeZone.getTimeZone(zone.getID()).equals(zone)) {
                throw Refusal.of(zone.getClass(), "has settings that its name does not tell");
            }
            serializer.write(stock, output, calendar);
        };
        add(GregorianCalendar.class, false, writer, input ->
                (GregorianCalendar) serializer.read(stock, input, GregorianCalendar.class));
    }

    @SuppressWarnings("unchecked") // Kryo's signatures.
    private <T> void addStock(Class<T> type, boolean frozen) {
        Serializer<T> serializer = stock.getClassResolver().getRegistration(type) == null
                ? stock.getDefaultSerializer(type)
                : stock.getSerializer(type);
        addExactly(type, LeafForm.of(type, frozen, serializer));
    }

    private <T> void add(Class<T> type, boolean frozen, BiConsumer<Output, T> writer, Function<Input, T> reader) {
        addExactly(type, LeafForm.of(type, frozen, writer, reader));
    }

    private void addExactly(Class<?> type, Form form) {
        values.add(new BuiltIn(type.getName(), type::equals, (declared, catalogue) -> form));
    }

    /** Covers the JDK's own subclasses too. */
    private <T> void addAsText(Class<T> type, boolean frozen, Function<T, String> print, Function<String, T> parse) {
        BiConsumer<Output, T> writer = (output, value) -> {
            String text = print.apply(value);
            if (!parse.apply(text).equals(value)) {
                throw Refusal.of(value.getClass(), "has settings that its name does not tell");
            }
            writeText(output, text);
        };
        Form form = LeafForm.of(type, frozen, writer, input -> parse.apply(readText(input)));
        values.add(new BuiltIn(
                type.getName(),
                actual -> type.isAssignableFrom(actual) && Classes.isJdk(actual),
                (declared, catalogue) -> form));
    }

    /** Latin-1 is read with one array copy, where Kryo would go character by character. */
    static void writeText(Output output, String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                output.writeVarInt(WIDE_TEXT, true);
                output.writeString(text);
                return;
            }
        }
        output.writeVarInt(text.length() + 1, true);
        output.writeBytes(text.getBytes(ISO_8859_1));
    }

    static String readText(Input input) {
        int header = input.readVarInt(true);
        if (header == WIDE_TEXT) {
            return input.readString();
        }
        String text = new String(input.getBuffer(), input.position(), header - 1, ISO_8859_1);
        input.setPosition(input.position() + text.length());
        return text;
    }

    private static void writeFlags(Output output, boolean[] flags) {
        output.writeVarInt(flags.length, true);
        output.writeBooleans(flags, 0, flags.length);
    }

    /** Kryo's serializer for this array, unlike those for the others, allocates whatever length the bytes claim. */
    private static boolean[] readFlags(Input input) {
        return input.readBooleans(input.readVarInt(true));
    }

    private static void writeUuid(Output output, UUID id) {
        output.writeLong(id.getMostSignificantBits());
        output.writeLong(id.getLeastSignificantBits());
    }

    private static void writeInstant(Output output, Instant instant) {
        output.writeVarLong(instant.getEpochSecond(), false);
        output.writeVarInt(instant.getNano(), true);
    }

    private static Instant readInstant(Input input) {
        return Instant.ofEpochSecond(input.readVarLong(false), input.readVarInt(true));
    }

    private static Timestamp readTimestamp(Input input) {
        return Timestamp.from(readInstant(input));
    }

    /** By its instant, since a local time occurs twice when clocks go back. */
    private static void writeZoned(Output output, ZonedDateTime time) {
        writeInstant(output, time.toInstant());
        writeText(output, time.getZone().getId());
    }

    private static ZonedDateTime readZoned(Input input) {
        return readInstant(input).atZone(ZoneId.of(readText(input)));
    }

    /** Only a tag holds a script or extensions, and only the three parts hold an ill-formed locale. */
    private static void writeLocale(Output output, Locale locale) {
        boolean tagged = locale.hasExtensions() || !locale.getScript().isEmpty();
        output.writeBoolean(tagged);
        if (tagged) {
            writeText(output, locale.toLanguageTag());
        } else {
            Stream.of(locale.getLanguage(), locale.getCountry(), locale.getVariant())
                    .forEach(part -> writeText(output, part));
        }
    }

    private static Locale readLocale(Input input) {
        return input.readBoolean()
                ? Locale.forLanguageTag(readText(input))
                : new Locale(readText(input), readText(input), readText(input));
    }
}
