package io.freshet.benchmarks.contenders;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;

/** The value of every comparison: about 300 bytes. Its price stands for its revision. */
public record Product(
        long id, String name, String description, BigDecimal price, Instant changed, List<String> labels) {
    private static final String DESCRIPTION = "x".repeat(220);

    public static Product of(long id) {
        return of(id, 0);
    }

    public static Product of(long id, long cents) {
        return new Product(
                id,
                "Product " + id,
                DESCRIPTION,
                BigDecimal.valueOf(cents, 2),
                Instant.ofEpochSecond(id),
                List.of("new", "sale"));
    }

    /** Shares no text with this one. */
    public Product copy() {
        List<String> ownLabels = List.of(labels.stream().map(Product::own).toArray(String[]::new));
        return new Product(id, own(name), own(description), price, changed, ownLabels);
    }

    private static String own(String text) {
        return String.valueOf(text.toCharArray());
    }

    public long cents() {
        return price.movePointRight(2).longValueExact();
    }
}
