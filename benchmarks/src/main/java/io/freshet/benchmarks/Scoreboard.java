package io.freshet.benchmarks;

import static java.util.Objects.requireNonNull;

import io.freshet.benchmarks.contenders.Contender;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Freshet's figures beside its peers', in the order in which they were first reported. */
final class Scoreboard {
    private static final String FRESHET = Contender.FRESHET.title;

    /** One figure, whose name ends in its unit. Each contender has a value for each round. */
    record Row(String figure, Map<String, List<Double>> values) {
        double median(String contender) {
            List<Double> sorted =
                    requireNonNull(values.get(contender)).stream().sorted().toList();
            return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
        }

        /** How many times better Freshet is than the best peer, or NaN if either is missing. */
        double lead() {
            boolean isRate = figure.endsWith("/s");
            return !values.containsKey(FRESHET) || figure.endsWith("allocated")
                    ? Double.NaN
                    : values.keySet().stream()
                            .filter(name -> !name.equals(FRESHET) && !name.equals(Contender.CAFFEINE.title))
                            .mapToDouble(
                                    peer -> isRate ? median(FRESHET) / median(peer) : median(peer) / median(FRESHET))
                            .min()
                            .orElse(Double.NaN);
        }
    }

    private final Map<String, Row> rows = new LinkedHashMap<>();
    private int printed;

    void add(String figure, String contender, double value) {
        rows.computeIfAbsent(figure, same -> new Row(figure, new LinkedHashMap<>()))
                .values()
                .computeIfAbsent(contender, same -> new ArrayList<>())
                .add(value);
    }

    List<Row> rows() {
        return List.copyOf(rows.values());
    }

    /** Prints the rows that have come since the last time. */
    void print(String title) {
        List<Row> news = rows().subList(printed, rows.size());
        printed = rows.size();
        List<String> contenders = news.stream()
                .flatMap(row -> row.values().keySet().stream())
                .distinct()
                .toList();
        System.out.printf(
                "%n| %s | %s | Lead |%n|%s%n",
                title, String.join(" | ", contenders), " --- |".repeat(contenders.size() + 2));
        for (Row row : news) {
            List<String> cells = contenders.stream()
                    .map(name -> row.values().containsKey(name) ? number(row.median(name)) : "")
                    .toList();
            String lead = Double.isNaN(row.lead()) ? "" : String.format(Locale.ROOT, "%.2f", row.lead());
            System.out.printf("| %s | %s | %s |%n", row.figure(), String.join(" | ", cells), lead);
        }
    }

    static String number(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.1f" : "%,.0f", value);
    }
}
