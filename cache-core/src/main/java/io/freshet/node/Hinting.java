package io.freshet.node;

import io.freshet.log.Clears;
import io.freshet.log.OutboxRow;
import io.freshet.log.Round;
import io.freshet.log.RoundFormat;
import io.freshet.shared.Hints;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;

/**
 * Tells other nodes of this one's committed writes, and has theirs held as pending. A hint is a record of the log's
 * format with the version 0, and names all of one write's invalidations. Thread-safe.
 */
final class Hinting {
    /** A larger write goes by the log alone. */
    static final int MAX_BYTES = 32 * 1024;

    private final Hints hints;
    private final Progress progress;
    private final Counter held;

    Hinting(Hints hints, Progress progress, MeterRegistry registry) {
        this.hints = hints;
        this.progress = progress;
        this.held = Counter.builder("freshet.hints")
                .description("Other nodes' writes that this one heard of before their round")
                .register(registry);
    }

    /** The rows must have committed. */
    void send(List<OutboxRow> rows) {
        if (rows.isEmpty()) {
            return;
        }
        byte[] hint = RoundFormat.encode(new Round(progress.view().logId, 0, 0, 0, Clears.NONE, rows));
        if (hint.length <= MAX_BYTES) {
            hints.send(hint);
        }
    }

    void receive(byte[] bytes) {
        Round hint = bytes.length > MAX_BYTES ? null : RoundFormat.decode(bytes, progress.view().logId);
        if (hint != null && !hint.rows().isEmpty() && progress.holdHinted(hint.rows())) {
            held.increment();
        }
    }
}
