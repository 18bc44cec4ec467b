package io.freshet.clustertests.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A run's figures, as a page and a chart. For the tests' thread. */
public final class Report {
    public static final Path DIRECTORY =
            Path.of(System.getProperty("freshet.root", "."), "cluster-tests", "target", "faults");

    /** One scenario's seconds on the timeline: its fault's first and last, and the last of the checks after it. */
    public record Episode(String name, int began, int ended, int checked, Duration recovery) {}

    private final Timeline timeline;
    private final Duration bound;
    private final List<Episode> episodes = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> tables = new ArrayList<>();

    public Report(Timeline timeline, Duration bound) {
        this.timeline = timeline;
        this.bound = bound;
    }

    public void add(Episode episode) {
        episodes.add(episode);
    }

    public void note(String scenario, String observation) {
        System.out.println("    " + observation);
        notes.add("- `" + scenario + "`: " + observation);
    }

    public void addTable(String markdown) {
        tables.add(markdown);
    }

    public String totals() {
        Tally all = timeline.sum(0, timeline.now());
        return ("%,d keys checked in %,d reads, with %,d commits, %,d rollbacks and %,d failed requests, in %,d s."
                        + " Hit rate %.1f%%. Worst staleness %,d ms, against a bound of %,d ms.")
                .formatted(
                        all.keys(),
                        all.reads(),
                        all.commits(),
                        all.rollbacks(),
                        all.failures(),
                        timeline.now(),
                        all.hitRate(),
                        millis(all.staleness()),
                        bound.toMillis());
    }

    public void write(String verdict) {
        List<String> page = new ArrayList<>(
                List.of("# Fault suite", "", verdict, "", totals(), "", "![Timeline](timeline.svg)", ""));
        page.add(
                "| Fault | Lasted, s | Keys checked | Worst staleness, ms | Slowest read, ms | Hit rate, % | In its worst second | Seconds with a degraded node | Seconds with failures | Recovery, s |");
        page.add("| --- ".repeat(10) + "|");
        episodes.forEach(episode -> page.add(row(episode)));
        page.add("");
        page.addAll(notes);
        tables.forEach(table -> page.add("\n" + table));
        save("report.md", String.join("\n", page) + "\n");
        save("timeline.svg", new Chart(timeline.seconds(0, timeline.now()), episodes, bound).draw());
    }

    private String row(Episode episode) {
        List<Tally> seconds = timeline.seconds(episode.began, episode.checked);
        Tally all = timeline.sum(episode.began, episode.checked);
        return "| `%s` | %d | %,d | %,d | %,d | %.1f | %.0f | %d | %d | %.1f |"
                .formatted(
                        episode.name,
                        episode.ended - episode.began + 1,
                        all.keys(),
                        millis(all.staleness()),
                        millis(all.slowestRead()),
                        all.hitRate(),
                        seconds.stream()
                                .filter(second -> second.metered() > 0)
                                .mapToDouble(Tally::hitRate)
                                .min()
                                .orElse(Double.NaN),
                        seconds.stream().filter(Tally::degraded).count(),
                        seconds.stream().filter(second -> second.failures() > 0).count(),
                        episode.recovery.toMillis() / 1000.0);
    }

    private static long millis(long nanos) {
        return Duration.ofNanos(nanos).toMillis();
    }

    public static void save(String file, String text) {
        try {
            Files.writeString(Files.createDirectories(DIRECTORY).resolve(file), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
