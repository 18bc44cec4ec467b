package io.freshet.simulation;

import java.util.ArrayList;
import java.util.List;

/** Every value that each row has had. It knows nothing of the product. */
final class History {
    static final long ABSENT = 0;

    /** A row's time with one value. */
    static final class Span {
        final long value;
        long replacedAt = Long.MAX_VALUE;

        /** When its replacement was named in the outbox. */
        long announcedAt = Long.MAX_VALUE;

        Span(long value) {
            this.value = value;
        }
    }

    private final List<List<Span>> rows = new ArrayList<>();

    History(long[] values) {
        for (long value : values) {
            rows.add(new ArrayList<>(List.of(new Span(value))));
        }
    }

    /** Returns the span that has ended. */
    Span replace(int row, long value, long now) {
        List<Span> spans = rows.get(row);
        Span ended = spans.get(spans.size() - 1);
        ended.replacedAt = now;
        spans.add(new Span(value));
        return ended;
    }

    /** Null if the row never had this value. An absence may come again, and after a restore so may any value. */
    Span latest(int row, long value) {
        List<Span> spans = rows.get(row);
        for (int i = spans.size() - 1; i >= 0; i--) {
            if (spans.get(i).value == value) {
                return spans.get(i);
            }
        }
        return null;
    }
}
