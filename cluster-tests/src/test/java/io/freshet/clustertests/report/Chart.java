package io.freshet.clustertests.report;

import java.text.NumberFormat;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Draws a timeline as SVG: the faults as bands, and a panel for each figure. */
final class Chart {
    private static final int WIDTH = 1200;
    private static final int LEFT = 56;
    private static final int PLOT_WIDTH = WIDTH - LEFT - 80;
    private static final int TOP = 182;
    private static final int LABEL_WIDTH = 11;
    private static final int PANEL = 120;
    private static final int CAPTION = 30;
    private static final int PANELS = 4;
    private static final int BOTTOM = TOP + PANELS * (CAPTION + PANEL);
    private static final String RED = "#cf222e";
    private static final String GREY = "#57606a";

    private final List<Tally> seconds;
    private final List<Report.Episode> episodes;
    private final double boundSeconds;
    private final StringBuilder svg = new StringBuilder();

    Chart(List<Tally> seconds, List<Report.Episode> episodes, Duration bound) {
        this.seconds = seconds;
        this.episodes = episodes;
        boundSeconds = bound.toMillis() / 1000.0;
    }

    String draw() {
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='12'>",
                WIDTH, BOTTOM + 30);
        add("<rect width='100%%' height='100%%' fill='white'/>");
        bands();

        ToDoubleFunction<Tally> staleness = second -> second.staleness() / 1e9;
        // With room above the bound, where a violation would show.
        double stalest = Math.max(1.5 * boundSeconds, roundUp(staleness));
        panel(0, "Stalest read in each second, s", "#0969da", stalest, staleness);
        double bound = y(0, boundSeconds / stalest);
        add("<path d='M%d %.1fh%d' stroke='%s' stroke-dasharray='6 4'/>", LEFT, bound, PLOT_WIDTH, RED);
        text(LEFT + PLOT_WIDTH + 6, bound + 4, "start", RED, "bound, " + number(boundSeconds) + " s");

        panel(1, "Hit rate, %", "#1a7f37", 100, Tally::hitRate);
        panel(2, "Keys read from the database, per second", "#8250df", roundUp(Tally::loaded), Tally::loaded);
        panel(3, "Failed requests, per second", "#bc4c00", roundUp(Tally::failures), Tally::failures);

        int step = seconds.size() < 240 ? 10 : 60 * (1 + seconds.size() / 900);
        for (int second = 0; second < seconds.size(); second += step) {
            text(x(second), BOTTOM + 18, "middle", GREY, step < 60 ? second + " s" : second / 60 + " min");
        }
        add("</svg>");
        return svg.toString();
    }

    /** Where faults are close, their names move apart, and a line leads from each to its band. */
    private void bands() {
        double label = 0;
        for (int i = 0; i < episodes.size(); i++) {
            Report.Episode episode = episodes.get(i);
            double from = x(episode.began());
            double width = x(episode.ended() + 1) - from;
            double middle = from + width / 2;
            label = Math.min(Math.max(middle, label + LABEL_WIDTH), WIDTH - LABEL_WIDTH * (episodes.size() - i));
            add("<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='#fff1c2'/>", from, TOP, width, BOTTOM - TOP);
            add("<path d='M%.1f %dL%.1f %d' stroke='#d4a72c' stroke-width='0.6'/>", middle, TOP, label, TOP - 22);
            add(
                    "<text transform='translate(%.1f %d) rotate(-90)' font-size='10'>%s</text>",
                    label + 3, TOP - 25, episode.name());
        }
    }

    /** The line breaks where no client ran, as while a cluster starts. */
    private void panel(int index, String caption, String colour, double top, ToDoubleFunction<Tally> figure) {
        add(
                "<text x='%d' y='%.1f' font-weight='bold' font-size='13' fill='%s'>%s</text>",
                LEFT, y(index, 1) - 7, colour, caption);
        for (double share : new double[] {0, 0.5, 1}) {
            add("<path d='M%d %.1fh%d' stroke='#d0d7de'/>", LEFT, y(index, share), PLOT_WIDTH);
            text(LEFT - 6, y(index, share) + 4, "end", GREY, number(top * share));
        }
        StringBuilder line = new StringBuilder();
        boolean drawing = false;
        for (int i = 0; i < seconds.size(); i++) {
            Tally second = seconds.get(i);
            double value = figure.applyAsDouble(second);
            boolean measured = second.reads() + second.failures() > 0 && !Double.isNaN(value);
            if (measured) {
                line.append(String.format(
                        Locale.ROOT, "%s%.1f %.1f", drawing ? "L" : "M", x(i + 0.5), y(index, value / top)));
            }
            drawing = measured;
        }
        add("<path d='%s' fill='none' stroke='%s' stroke-width='1.2' stroke-linejoin='round'/>", line, colour);
    }

    /** The greatest value, up to its next leading digit. */
    private double roundUp(ToDoubleFunction<Tally> figure) {
        double greatest = Math.max(1, seconds.stream().mapToDouble(figure).max().orElse(0));
        double unit = Math.pow(10, Math.floor(Math.log10(greatest)));
        return Math.ceil(greatest / unit) * unit;
    }

    private double x(double second) {
        return LEFT + PLOT_WIDTH * second / seconds.size();
    }

    private static double y(int panel, double share) {
        return TOP + (panel + 1) * (CAPTION + PANEL) - share * PANEL;
    }

    private static String number(double value) {
        return NumberFormat.getInstance(Locale.ROOT).format(value);
    }

    private void text(double x, double y, String anchor, String colour, String text) {
        add("<text x='%.1f' y='%.1f' text-anchor='%s' fill='%s'>%s</text>", x, y, anchor, colour, text);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the classpath.
    private void add(String format, Object... arguments) {
        svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }
}
