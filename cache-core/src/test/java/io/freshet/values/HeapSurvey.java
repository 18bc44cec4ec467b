package io.freshet.values;

import static io.freshet.values.Nodes.cold;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Codec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumMap;
import java.util.GregorianCalendar;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jol.info.GraphStats;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.http.ResponseEntity;
import org.springframework.util.LinkedCaseInsensitiveMap;

/** Prints, for each sample, its estimate over what JOL measures. It runs in a JVM of its own, to choose the layout. */
@SuppressWarnings("JdkObsolete")
final class HeapSurvey {

    record Point(int x, int y) {}

    record Product(long id, String name, BigDecimal price, Instant changed, DayOfWeek day, List<String> tags) {}

    static final class Category {
        final List<Category> children = new ArrayList<>();
        final Category root;
        String name;

        Category(int size) {
            root = this;
            name = "root " + size;
            IntStream.range(0, size).forEach(i -> children.add(new Category(this, i)));
        }

        Category(Category root, int number) {
            this.root = root;
            name = "child " + number;
        }
    }

    private HeapSurvey() {}

    public static void main(String[] arguments) {
        for (int size : new int[] {1, 13, 1000}) {
            bySize().forEach((name, sample) ->
                    survey(name + " of " + size, cold(Object.class), () -> sample.apply(size)));
            survey("text() of " + size, Codec.text(), () -> "a".repeat(size) + 'é');
            survey("wide text() of " + size, Codec.text(), () -> "a".repeat(size) + '€');
        }
        singles().forEach((name, sample) -> survey(name, cold(Object.class), sample));
    }

    private static Map<String, IntFunction<Object>> bySize() {
        Map<String, IntFunction<Object>> samples = new LinkedHashMap<>();
        samples.put("text", size -> "a".repeat(size) + 'z');
        samples.put("wide text", size -> "a".repeat(size) + '€');
        samples.put("long[]", long[]::new);
        samples.put("BigInteger", size -> BigInteger.valueOf(999).pow(size));
        samples.put(
                "BitSet", size -> BitSet.valueOf(ids(size).mapToLong(id -> id).toArray()));
        samples.put("points", size -> many(size, i -> new Point(i, i)).toList());
        samples.put("products", size -> many(size, HeapSurvey::product).toList());
        samples.put(
                "decimals",
                size -> many(size, i -> printed(BigDecimal.valueOf(1999 + i, 2)))
                        .toList());
        samples.put("array", size -> many(size, HeapSurvey::product).toArray());
        samples.put("ArrayList", size -> ids(size).collect(toCollection(ArrayList::new)));
        samples.put("LinkedList", size -> ids(size).collect(toCollection(LinkedList::new)));
        samples.put("ArrayDeque", size -> ids(size).collect(toCollection(ArrayDeque::new)));
        samples.put("HashSet", size -> ids(size).collect(toCollection(HashSet::new)));
        samples.put("Set.of", size -> Set.copyOf(ids(size).toList()));
        samples.put("HashMap", HeapSurvey::points);
        samples.put("Map.of", size -> Map.copyOf(points(size)));
        samples.put("TreeMap", size -> new TreeMap<>(points(size)));
        samples.put("ConcurrentHashMap", size -> new ConcurrentHashMap<>(points(size)));
        samples.put("map view", size -> Collections.unmodifiableMap(new LinkedHashMap<>(points(size))));
        samples.put(
                "list view",
                size -> Collections.unmodifiableList(new ArrayList<>(ids(size).toList())));
        samples.put("cycle", Category::new);
        samples.put("one held often", size -> new ArrayList<>(Collections.nCopies(size, product(size))));
        samples.put(
                "page",
                size -> new PageImpl<>(many(size, HeapSurvey::product).toList(), PageRequest.of(0, size), size));
        samples.put("row", size -> {
            Map<String, Object> row = new LinkedCaseInsensitiveMap<>();
            ids(size).forEach(id -> row.put("COLUMN_" + id, id));
            return row;
        });
        return samples;
    }

    private static Map<String, Supplier<Object>> singles() {
        Map<String, Supplier<Object>> samples = new LinkedHashMap<>();
        Supplier<LocalDateTime> time = () -> LocalDateTime.of(2026, 1, 2, 3, 4, 5);
        samples.put("Long", () -> Long.valueOf("1000"));
        samples.put("UUID", UUID::randomUUID);
        samples.put("product", () -> product(1));
        samples.put("Optional", () -> Optional.of(product(1)));
        samples.put("unprinted decimal", () -> new BigDecimal("19.99"));
        samples.put("inflated decimal", () -> printed(new BigDecimal(new BigInteger("1999"), 2)));
        samples.put("long decimal", () -> printed(new BigDecimal("1234567890".repeat(9) + ".5")));
        samples.put("LocalDateTime", time::get);
        samples.put("OffsetDateTime", () -> time.get().atOffset(ZoneOffset.ofHours(2)));
        samples.put("in a region", () -> time.get().atZone(ZoneId.of("Europe/Paris")));
        samples.put("in UTC", () -> time.get().atZone(ZoneId.of("UTC")));
        samples.put("Timestamp", () -> Timestamp.valueOf(time.get()));
        samples.put("calendar", () -> GregorianCalendar.from(time.get().atZone(ZoneOffset.UTC)));
        samples.put("URI", () -> URI.create("https://shop.example:8443/products/" + UUID.randomUUID() + "?page=2#top"));
        samples.put("EnumMap", () -> new EnumMap<>(Map.of(DayOfWeek.MONDAY, product(1))));
        samples.put(
                "response",
                () -> ResponseEntity.ok()
                        .eTag("v" + 1)
                        .header("X-Total-Count", "12")
                        .body(product(1)));
        return samples;
    }

    private static Product product(int id) {
        BigDecimal price = printed(BigDecimal.valueOf(1999 + id, 2));
        Instant changed = Instant.ofEpochSecond(1_800_000_000L + id);
        return new Product(id, "Product " + id, price, changed, DayOfWeek.MONDAY, List.of("a" + id, "b" + id));
    }

    private static Map<Long, Point> points(int size) {
        return ids(size).collect(toMap(Function.identity(), id -> new Point(size, size)));
    }

    private static Stream<Long> ids(int size) {
        return many(size, i -> 1000L + i);
    }

    private static <T> Stream<T> many(int size, IntFunction<T> sample) {
        return IntStream.range(0, size).mapToObj(sample);
    }

    /** As a JSON writer does, after which a decimal keeps its text. */
    private static <T> T printed(T value) {
        assertThat(value.toString()).isNotEmpty();
        return value;
    }

    private static <V> void survey(String name, Codec<V> codec, Supplier<V> sample) {
        byte[] bytes = codec.encode(sample.get());
        report(name + ", loaded", codec, sample, bytes.length);
        Supplier<V> decoded = () -> codec.decode(bytes);
        report(
                name + ", decoded",
                codec,
                name.startsWith("unprinted") ? decoded : () -> printed(decoded.get()),
                bytes.length);
    }

    private static <V> void report(String name, Codec<V> codec, Supplier<V> sample, int encodedBytes) {
        V value = sample.get();
        V other = sample.get();
        long estimate = codec.heapBytes(value, encodedBytes);
        // What a second one adds leaves out what all share, such as enums and the rules of zones.
        long retained = GraphStats.parseInstance(value, other).totalSize()
                - GraphStats.parseInstance(other).totalSize();
        System.out.printf(Locale.ROOT, "%s\t%.2f%n", name, (double) estimate / retained);
    }
}
