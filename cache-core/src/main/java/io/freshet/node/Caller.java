package io.freshet.node;

import io.freshet.runtime.Pace;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The circumstances of one read.
 *
 * @param outerLoad the load whose loader is reading
 * @param inSession whether, outside a transaction, the thread holds a session that may repeat earlier reads
 * @param inChange whether it is made by a method that changes data, whose invalidations are tied to this thread
 * @param start from before its transaction or session could read anything, if it has one and that moment is known
 * @param watch is told the cache's name for a stale answer
 * @param async whether its loader returns a future
 * @param floor the reader must see every write before this time, whatever the bound allows
 * @param locksUntil it waits for no other node's load beyond this time
 */
record Caller(
        @Nullable LoadFrame outerLoad,
        @Nullable Transaction transaction,
        boolean inSession,
        boolean inChange,
        @Nullable Stamp start,
        long floor,
        long locksUntil,
        boolean async,
        Pace pace,
        Consumer<String> watch) {
    /** Returns a moment before the data that it reads from now on could have been read, or null if there is none. */
    @Nullable
    Stamp stamp(Guard guard) {
        return start != null || mayHoldConnection() ? start : guard.stamp();
    }

    /** Whether its loads read only committed data of a known age, and so may be shared. */
    boolean canShareLoads() {
        return (!mayHoldConnection() || start != null) && readsOnlyCommitted();
    }

    /** Whether its loader may run on another thread. One from a writing transaction may be tied to that one's connection. */
    boolean canDetachLoads() {
        return canShareLoads() && !inChange;
    }

    boolean readsOnlyCommitted() {
        return transaction == null || transaction.readsOnlyCommitted();
    }

    boolean hasInvalidatedAny(Tags tags) {
        return transaction != null && tags.texts.stream().anyMatch(tag -> transaction.hasInvalidated(Tags.CACHE, tag));
    }

    /** Whether another thread's load might be waiting for something that this one holds. */
    boolean holdsResources() {
        return outerLoad != null || mayHoldConnection();
    }

    boolean mayHoldConnection() {
        return transaction != null || inSession;
    }

    /** The audit whose loader is reading, if any. */
    @Nullable
    AuditTrail audit() {
        return outerLoad == null ? null : outerLoad.audit;
    }

    Caller withFloor(long later) {
        return new Caller(
                outerLoad,
                transaction,
                inSession,
                inChange,
                start,
                Math.max(floor, later),
                locksUntil,
                async,
                pace,
                watch);
    }

    Caller withLocksUntil(long sooner) {
        return new Caller(
                outerLoad,
                transaction,
                inSession,
                inChange,
                start,
                floor,
                Math.min(locksUntil, sooner),
                async,
                pace,
                watch);
    }
}
