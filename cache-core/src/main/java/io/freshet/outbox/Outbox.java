package io.freshet.outbox;

import io.freshet.log.OutboxRow;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A node's side of the database. Thread-safe; every call ends in bounded time, and throws if it fails. */
public interface Outbox extends CounterRow, Members {

    /** Adds rows to the caller's transaction, in one statement. */
    void append(Connection transaction, List<OutboxRow> rows);

    /** Whether the database may roll a transaction back and go on in a new one, whose commit then succeeds. */
    default boolean carriesOnAfterRollback() {
        return false;
    }

    /** On such a database, lets {@link #canCommit} tell the two apart. Returns whether it could, and never throws. */
    default boolean mark(Connection transaction) {
        return false;
    }

    /** Whether a commit would really commit the caller's transaction, with all since its mark. Never throws. */
    boolean canCommit(Connection transaction);

    /** Commits rows by themselves. */
    void append(List<OutboxRow> rows);

    /** The place before all of a log's unpublished rows. */
    Backlog backlog(long logId);

    /** Like {@link #read}, with what else a node needs while the log stands still. */
    @Nullable
    LogEnd readLogEnd(long applied);

    /**
     * How far the log has come.
     *
     * @param provisional the caches whose provisional clears no published round has settled
     * @param lastRounds the records up to {@code published}, if a publisher has left them and the node lacks that one
     */
    record LogEnd(Counter counter, Set<String> provisional, List<byte[]> lastRounds) {}
}
