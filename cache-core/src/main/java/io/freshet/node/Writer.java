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
    private final Transactions transactions;
    private final Callers callers;
    private final Clock clock;
    private final Random random;

    Writer(
            Outbox outbox,
            PendingWrites pending,
            DeferredStores deferred,
            Prober prober,
            Transactions transactions,
            Callers callers,
            Clock clock,
            Random random) {
        this.outbox = outbox;
        this.pending = pending;
        this.deferred = deferred;
        this.prober = prober;
        this.transactions = transactions;
        this.callers = callers;
        this.clock = clock;
        this.random = random;
    }

    /** With null for the keys, it clears the cache. */
    Write invalidate(String cache, @Nullable Collection<String> keys) {
        Transaction transaction = transactions.current();
        if (transaction != null) {
            transaction.invalidate(cache, keys);
            return transaction;
        }
        List<OutboxRow> rows = appendAlone(Invalidations.of(cache, keys));
        Connection uncommitted = transactions.uncommittedConnection();
        if (uncommitted != null && !rows.isEmpty()) {
            // The change may be waiting on this connection, so the rows must also commit when that does.
            outbox.append(uncommitted, rows);
        }
        return this::version;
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

    boolean canCommit(Connection transaction) {
        return outbox.canCommit(transaction);
    }

    /** Commits and returns whatever is still unwritten. */
    List<OutboxRow> appendAlone(Invalidations invalidations) {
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
        return rows;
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
