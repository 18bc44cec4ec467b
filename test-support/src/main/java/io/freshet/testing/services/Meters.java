package io.freshet.testing.services;

/** One scrape of a service's Prometheus endpoint. */
public record Meters(String service, String text) {

    /** A metric with exactly the labels given in braces, or else summed over all. Throws if absent. */
    public double get(String metric) {
        return sum(metric, "");
    }

    /** Summed over the series that have this label, such as {@code source="l1"}. Throws if there is none. */
    public double sum(String metric, String label) {
        return text.lines()
                .filter(line ->
                        (line.startsWith(metric + "{") || line.startsWith(metric + " ")) && line.contains(label))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .reduce(Double::sum)
                .orElseThrow(() -> new IllegalStateException(service + " has no metric " + metric + " " + label));
    }
}
