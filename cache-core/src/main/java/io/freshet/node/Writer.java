package io.freshet.node;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.OverloadedException;
import io.freshet.Write;
import io.freshet.log.OutboxRow;
import io.freshet.outbox.Outbox;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Scheduler;
import io.freshet.runtime.Waits;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a node's invalidations into the outbox, holding their keys as pending first. Thread-safe. */
final class Writer {

    private static final Logger LOG = LoggerFactory.getLogger(Writer.class);
    private static final int MAX_QUEUED = 10_000;
    private static final int ASYNC_WRITERS = 4;
    private static final Duration DRAIN_WAIT = Duration.ofSeconds(10);

    private final Semaphore queued = new Semaphore(MAX_QUEUED);
    private final Set<String> refused = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean clearingRefused = new AtomicBoolean();
    private final Executor workers;
    private final Executor resuming;
    private final Puts puts;
    private final Outbox outbox;
    private final PendingWrites pending;
    private final Hinting hinting;
    private final DeferredStores deferred;
    private final Prober prober;
    private final Barriers barriers;
    private final StrongCaches strongCaches;
    private final Transactions transactions;
    private final Callers callers;
    private final Clock clock;
    private final Random random;
    private volatile long lastCommit = Clock.NEVER;

    Writer(
            Outbox outbox,
            PendingWrites pending,
            Hinting hinting,
            Puts puts,
            DeferredStores deferred,
            Prober prober,
            Barriers barriers,
            StrongCaches strongCaches,
            Transactions transactions,
            Callers callers,
            Clock clock,
            Scheduler scheduler,
            Executor resuming,
            Random random) {
        this.workers = scheduler.workers("writer", ASYNC_WRITERS);
        this.resuming = resuming;
        this.puts = puts;
        this.outbox = outbox;
        this.pending = pending;
        this.hinting = hinting;
        this.deferred = deferred;
        this.prober = prober;
        this.barriers = barriers;
        this.strongCaches = strongCaches;
        this.transactions = transactions;
        this.callers = callers;
        this.clock = clock;
        this.random = random;
    }

    /** Commits a write that has no transaction. */
    Write commitAlone(Invalidations invalidations, long writeId, @Nullable Visit visit) {
        List<OutboxRow> rows = appendAlone(invalidations, writeId);
        Connection uncommitted = transactions.uncommittedConnection();
        if (uncommitted != null && !rows.isEmpty()) {
            // The change may be waiting on this connection, so the rows must also commit when that does.
            invalidations.dropPuts();
            outbox.append(
                    uncommitted,
                    rows.stream()
                            .map(row -> new OutboxRow(0, row.cache(), row.keys()))
                            .toList());
        }
        Write write = committedByNow();
        if (!rows.isEmpty()) {
            committed(invalidations, write, visit);
        }
        return write;
    }

    /** Shows a committed write's puts to readers, and tells its visit. */
    void committed(Invalidations invalidations, Write write, @Nullable Visit visit) {
        invalidations.puts().forEach(puts::commit);
        lastCommit = clock.nanos();
        if (visit != null) {
            visit.onCommit.accept(write);
        }
    }

    @Nullable
    Write committedSince(Stamp stamp) {
        return lastCommit >= stamp.started ? committedByNow() : null;
    }

    Write committedByNow() {
        return new CommittedWrite(prober, barriers, clock.nanos());
    }

    boolean isStrong(Invalidations invalidations) {
        return strongCaches.anyOf(invalidations.caches());
    }

    /**
     * Waits until a strong write is everywhere, unless a running method takes that over. One with a provisional clear
     * must, since no node can acknowledge anything while that is open.
     */
    void confirm(Write committed) {
        for (Change change : runningChanges()) {
            if (change.takeOverWait()) {
                return;
            }
        }
        committed.awaitEverywhere();
    }

    /** Holds the keys at once, and commits on a thread that may block. */
    CompletableFuture<Write> commitElsewhere(Invalidations invalidations, long writeId, @Nullable Visit visit) {
        List<OutboxRow> rows = hold(invalidations, writeId);
        if (rows.isEmpty()) {
            return completedFuture(committedByNow());
        }
        if (!queued.tryAcquire()) {
            pending.finish(writeId, false);
            invalidations.dropPuts();
            refused.addAll(invalidations.caches());
            if (clearingRefused.compareAndSet(false, true)) {
                workers.execute(this::clearRefused);
            }
            return failedFuture(new OverloadedException(MAX_QUEUED + " asynchronous writes are waiting"));
        }
        Supplier<Write> commit = () -> {
            append(rows, invalidations, writeId);
            Write write = committedByNow();
            committed(invalidations, write, visit);
            return write;
        };
        // What the caller does next must not occupy one of the few writing threads, and cancelling must not stop it.
        return CompletableFuture.supplyAsync(commit, workers)
                .whenCompleteAsync((done, failure) -> queued.release(), resuming)
                .copy();
    }

    /** The data of a refused write has changed all the same, and its caller may not be listening. */
    private void clearRefused() {
        clearingRefused.set(false);
        Invalidations clears = newInvalidations();
        for (String cache : List.copyOf(refused)) {
            refused.remove(cache);
            clears.add(new Invalidation(cache, null));
        }
        try {
            appendAlone(clears, newWriteId());
        } catch (RuntimeException e) {
            LOG.error("The caches {} could not be cleared after their writes were refused", clears.caches(), e);
        }
    }

    /** Gives the asynchronous writes that are queued some time to commit. */
    void drain() {
        if (!Waits.upTo(DRAIN_WAIT.toNanos(), nanos -> queued.tryAcquire(MAX_QUEUED, nanos, NANOSECONDS))) {
            LOG.error(
                    "{} invalidations were not written before the node closed", MAX_QUEUED - queued.availablePermits());
            return;
        }
        queued.release(MAX_QUEUED);
    }

    Invalidations newInvalidations() {
        return new Invalidations(puts);
    }

    List<Change> runningChanges() {
        return callers.changes();
    }

    @Nullable
    Visit visit() {
        return callers.visit();
    }

    /** A transaction makes its first invalidation. Returns its write id. */
    long open() {
        callers.countIn();
        return newWriteId();
    }

    void close(long writeId, boolean mayHaveCommitted, boolean certain) {
        callers.countOut();
        if (mayHaveCommitted) {
            finish(writeId, certain);
        } else {
            pending.release(writeId);
        }
    }

    private void finish(long writeId, boolean certain) {
        pending.finish(writeId, certain);
        if (certain) {
            hinting.send(pending.rows(writeId));
        }
    }

    /** Returns whether anything was still unwritten. */
    boolean appendIn(OwnConnection transaction, Invalidations invalidations, long writeId) {
        List<OutboxRow> rows = hold(invalidations, writeId);
        if (!rows.isEmpty()) {
            outbox.append(transaction.get(), rows);
        }
        return !rows.isEmpty();
    }

    private List<OutboxRow> hold(Invalidations invalidations, long writeId) {
        List<OutboxRow> rows = invalidations.takeUnwritten(writeId);
        Set<Put<?>> spared = rows.isEmpty() ? Set.of() : invalidations.spared();
        rows.stream().filter(row -> !row.provisional()).forEach(row -> pending.hold(row, spared));
        return rows;
    }

    boolean carriesOnAfterRollback() {
        return outbox.carriesOnAfterRollback();
    }

    boolean mark(Connection transaction) {
        return outbox.mark(transaction);
    }

    boolean canCommit(Connection transaction) {
        return outbox.canCommit(transaction);
    }

    /** Commits and returns whatever is still unwritten. */
    List<OutboxRow> appendAlone(Invalidations invalidations, long writeId) {
        List<OutboxRow> rows = hold(invalidations, writeId);
        if (!rows.isEmpty()) {
            append(rows, invalidations, writeId);
        }
        return rows;
    }

    private void append(List<OutboxRow> rows, Invalidations invalidations, long writeId) {
        boolean certain = false;
        try {
            outbox.append(rows);
            certain = true;
        } finally {
            finish(writeId, certain);
            if (!certain) {
                invalidations.dropPuts();
            }
        }
    }

    void storeWhenFresh(long bytes, List<Runnable> stores) {
        deferred.add(clock.nanos(), bytes, stores);
    }

    long newWriteId() {
        return random.nextLong() | 1;
    }
}
