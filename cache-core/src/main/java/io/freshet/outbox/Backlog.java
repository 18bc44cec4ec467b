package io.freshet.outbox;

import io.freshet.log.OutboxRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node's place among the outbox rows that no round has published. Immutable. */
public interface Backlog {
    /**
     * Reads, in one snapshot, every committed row that is neither before this place nor published. Others may come too.
     *
     * @return null if this is not the log's server, or the rows are too many even to step over
     */
    @Nullable
    Look look(int maxBytes);

    /**
     * What one snapshot added.
     *
     * @param rows null if they exceed the limit
     * @param rest the place after these rows
     */
    record Look(@Nullable List<OutboxRow> rows, Backlog rest) {}
}
