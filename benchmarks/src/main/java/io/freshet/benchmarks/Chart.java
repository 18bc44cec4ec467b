package io.freshet.benchmarks;

import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;
import org.springframework.web.util.HtmlUtils;

/** Draws Freshet's lead over the best peer, one bar for each figure, on a logarithmic scale. */
final class Chart {
    private static final int WIDTH = 900;
    private static final int ROW = 22;
    private static final int TOP = 48;
    private static final int LEVEL_X = 570;
    private static final int PER_DOUBLING = 90;

    private Chart() {}

    static String svg(List<Scoreboard.Row> all) {
        List<Scoreboard.Row> rows =
                all.stream().filter(row -> Double.isFinite(row.lead())).toList();
        int height = TOP + ROW * rows.size() + 10;
        StringBuilder svg = new StringBuilder(format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="10" y="20" font-size="14" font-weight="bold">Freshet's lead over the best peer in the same run</text>
                """, WIDTH, height));
        for (String lead : List.of("0.5", "1", "2", "4", "8")) {
            int x = x(Double.parseDouble(lead));
            svg.append(format(
                    "<line x1=\"%1$d\" x2=\"%1$d\" y1=\"%2$d\" y2=\"%3$d\" stroke=\"%4$s\"/>\n",
                    x, TOP - 4, height - 6, lead.equals("1") ? "#333" : "#ddd"));
            svg.append(format("<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%sx</text>\n", x, TOP - 10, lead));
        }
        for (int i = 0; i < rows.size(); i++) {
            svg.append(bar(rows.get(i), TOP + ROW * i));
        }
        return svg.append("</svg>\n").toString();
    }

    private static String bar(Scoreboard.Row row, int y) {
        int end = x(row.lead());
        return format(
                """
                <text x="10" y="%1$d">%2$s</text>
                <rect x="%3$d" y="%4$d" width="%5$d" height="14" fill="%6$s"/>
                <text x="%7$d" y="%1$d">%8$.2f</text>
                """,
                y + 12,
                HtmlUtils.htmlEscapeDecimal(row.figure().replace("`", "")),
                Math.min(end, LEVEL_X),
                y,
                Math.abs(end - LEVEL_X),
                row.lead() < 1 ? "#d55e00" : "#0072b2",
                Math.max(end, LEVEL_X) + 5,
                row.lead());
    }

    private static int x(double lead) {
        return LEVEL_X + (int) Math.round(PER_DOUBLING * Math.log(Math.max(0.35, Math.min(9, lead))) / Math.log(2));
    }

    @FormatMethod
    private static String format(String pattern, Object... arguments) {
        return String.format(Locale.ROOT, pattern, arguments);
    }
}
