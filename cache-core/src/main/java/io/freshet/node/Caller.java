package io.freshet.node;

import org.jspecify.annotations.Nullable;

/**
 * The circumstances of one read.
 *
 * @param outerLoad the load whose loader is reading
 * @param inSession whether, outside a transaction, the thread holds a session that may repeat earlier reads
 * @param floor the reader must see every write before this time, whatever the bound allows
 */
record Caller(@Nullable LoadFrame outerLoad, @Nullable Transaction transaction, boolean inSession, long floor) {

    /** Whether its loads read only committed data of a known age, and so may be shared. */
    boolean canShareLoads() {
        return transaction == null ? !inSession : transaction.readsOnlyCommitted() && transaction.start() != null;
    }

    /** Whether another thread's load might be waiting for something that this one holds. */
    boolean holdsResources() {
        return outerLoad != null || mayHoldConnection();
    }

    boolean mayHoldConnection() {
        return transaction != null || inSession;
    }
}
