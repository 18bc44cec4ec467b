package io.freshet.simulation;

import io.freshet.log.OutboxRow;
import java.util.List;

/** The application's two caches: one of rows, and one of pairs of rows, which is built from the first. */
final class Caches {
    static final String ROWS = "rows";
    static final String PAIRS = "pairs";

    private Caches() {}

    static String tag(int row) {
        return "row" + row;
    }

    static String text(long value) {
        return value == History.ABSENT ? null : Long.toString(value);
    }

    static long value(String text) {
        return text == null ? History.ABSENT : Long.parseLong(text);
    }

    static String pair(String first, String second) {
        return value(first) + " " + value(second);
    }

    static long half(String pair, int which) {
        int space = pair.indexOf(' ');
        return which == 0 ? Long.parseLong(pair, 0, space, 10) : Long.parseLong(pair, space + 1, pair.length(), 10);
    }

    /** What a trigger writes. */
    static List<OutboxRow> announce(int row) {
        return List.of(
                new OutboxRow(0, ROWS, List.of(Integer.toString(row))),
                new OutboxRow(0, PAIRS, List.of(Integer.toString(row / 2))));
    }

    static boolean covers(OutboxRow announced, int row) {
        String key = announced.cache().equals(ROWS) ? Integer.toString(row) : tag(row);
        return !announced.cache().equals(PAIRS)
                && (announced.keys() == null || announced.keys().contains(key));
    }
}
