package io.freshet.node;

import io.freshet.Version;
import io.freshet.Write;
import io.freshet.outbox.Outbox;
import io.freshet.outbox.OutboxRow;
import io.freshet.runtime.Clock;
import java.sql.Connection;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Puts a node's invalidations into the outbox, holding their keys as pending first. Thread-safe. */
final class Writer {

    private final Outbox outbox;
    private final PendingWrites pending;
    private final DeferredStores deferred;
    private final Prober prober;
    private final Callers callers;
    private final Clock clock;
    private final Random random;

    Writer(
            Outbox outbox,
            PendingWrites pending,
            DeferredStores deferred,
            Prober prober,
            Callers callers,
            Clock clock,
            Random random) {
        this.outbox = outbox;
        this.pending = pending;
        this.deferred = deferred;
        this.prober = prober;
        this.callers = callers;
        this.clock = clock;
        this.random = random;
    }

    /** With null for the keys, it clears the cache. */
    Write invalidate(String cache, @Nullable Collection<String> keys) {
        Transaction current = callers.transaction();
        Transaction transaction = current != null ? current : new Transaction(this, null, false);
        transaction.invalidate(cache, keys);
        if (current == null) {
            transaction.committed();
        }
        return transaction;
    }

    /** A transaction makes its first invalidation. Returns its write id. */
    long open() {
        callers.countIn();
        return newWriteId();
    }

    void close(long writeId, boolean mayHaveCommitted) {
        callers.countOut();
        if (mayHaveCommitted) {
            pending.finish(writeId, clock.nanos());
        } else {
            pending.release(writeId);
        }
    }

    void appendIn(Connection transaction, List<OutboxRow> rows) {
        rows.forEach(pending::hold);
        outbox.append(transaction, rows);
    }

    /** Commits whatever is still unwritten, for a change that has already committed. */
    void appendAlone(Invalidations invalidations) {
        long writeId = newWriteId();
        List<OutboxRow> rows = invalidations.takeUnwritten(writeId);
        if (!rows.isEmpty()) {
            try {
                rows.forEach(pending::hold);
                outbox.append(rows);
            } finally {
                pending.finish(writeId, clock.nanos());
            }
        }
    }

    void storeWhenFresh(long bytes, List<Runnable> stores) {
        deferred.add(clock.nanos(), bytes, stores);
    }

    Version version() {
        return prober.probe();
    }

    private long newWriteId() {
        return random.nextLong() | 1;
    }
}
