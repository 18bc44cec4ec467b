package io.freshet.node;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** Tells a node about the calling thread's transaction. The host framework implements it, using {@link Node#begin}. */
public interface Transactions {

    /** For a host without transactions: every invalidation commits by itself. */
    Transactions NONE = () -> null;

    /** Returns the open transaction, or null if there is none or it has ended. */
    @Nullable
    Transaction current();

    /** Whether the open transaction has invalidated anything. It is asked on L1 hits, and must not allocate. */
    default boolean hasInvalidated() {
        Transaction transaction = current();
        return transaction != null && transaction.hasInvalidated();
    }

    /** Whether the thread, outside a transaction, holds a session that may repeat what it read at an unknown time. */
    default boolean inSession() {
        return false;
    }

    /** Whether the thread's session holds changes that a load would see although they are not committed. */
    default boolean holdsUnsavedChanges() {
        return false;
    }

    /** A loader is about to run in the thread's transaction or session. */
    default void beforeLoad() {}

    /** Outside a transaction: the thread's connection, if changes made on it are not committed until later. */
    default @Nullable Connection uncommittedConnection() {
        return null;
    }
}
