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
 * format with the version 0. It only makes a node refuse more: the write's round still does all that it would without
 * one. Thread-safe.
 */
final class Hinting {
    /** A larger write goes by the log alone. */
    static final int MAX_BYTES = 32 * 1024;

    private final Hints hints;
    private final Progress progress;
    private final PendingWrites pending;
    private final Counter held;

    Hinting(Hints hints, Progress progress, PendingWrites pending, MeterRegistry registry) {
        this.hints = hints;
        this.progress = progress;
        this.pending = pending;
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
        if (hint != null
                && !hint.rows().isEmpty()
                && pending.holdHinted(hint.rows().get(0).writeId(), progress.withOtherSpellings(hint.rows()))) {
            held.increment();
        }
    }
}
