package io.freshet.outbox;

import io.freshet.log.OutboxRow;
import java.sql.Connection;
import java.util.List;

/** A node's side of the database. Thread-safe; every call ends in bounded time, and throws if it fails. */
public interface Outbox extends CounterRow, Members {

    /** Adds rows to the caller's transaction, in one statement. */
    void append(Connection transaction, List<OutboxRow> rows);

    /** Whether the caller's transaction is intact, so that a commit would really commit it. Never throws. */
    boolean canCommit(Connection transaction);

    /** Commits rows by themselves. */
    void append(List<OutboxRow> rows);
}
