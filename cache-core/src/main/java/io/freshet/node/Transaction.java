package io.freshet.node;

import io.freshet.Version;
import io.freshet.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A node's part in one transaction. The host calls {@link #beforeCommit} and {@link #aboutToCommit}, and then exactly
 * one of {@link #committed}, {@link #rolledBack} and {@link #inDoubt}.
 *
 * <p>A transaction that cannot write to the outbox says nothing about when the invalidated data commits. Its
 * invalidations therefore commit by themselves, at once and again when it ends, however it ends. They also join an
 * enclosing transaction, since the data may be that one's.
 *
 * <p>It belongs to the transaction's thread until it ends. After that, any thread may use it as a {@link Write}.
 */
public final class Transaction implements Write {

    private enum State {
        OPEN,
        /** Past {@link #beforeCommit}: further invalidations are written at once. */
        COMMITTING,
        COMMITTED,
        ROLLED_BACK
    }

    private final Writer writer;
    private final @Nullable Stamp start;
    private final boolean readOnly;
    private final @Nullable OwnConnection connection;
    private final @Nullable Transaction enclosing;
    private final boolean marked;
    private final Invalidations invalidations;
    private final List<Runnable> stores = new ArrayList<>();

    private volatile State state = State.OPEN;
    private volatile @Nullable Write committed;
    private List<Change> joined = List.of();
    private long writeId;
    private long storeBytes;
    private boolean readsMayBeUndone;
    private boolean writtenDistrusted;

    /** Leaves out what it carries for a running method, which waits at its own end. */
    private boolean strong;

    Transaction(
            Writer writer,
            @Nullable Stamp start,
            boolean readOnly,
            @Nullable OwnConnection connection,
            @Nullable Transaction enclosing) {
        this.invalidations = writer.newInvalidations();
        this.enclosing = enclosing;
        this.writer = writer;
        this.start = start;
        this.readOnly = readOnly;
        this.connection = readOnly ? null : connection;
        this.marked = this.connection != null
                && writer.carriesOnAfterRollback()
                && this.connection.isFixed()
                && writer.mark(this.connection.get());
    }

    /** From before the transaction could read anything, or null if that moment is unknown. */
    @Nullable
    Stamp start() {
        return start;
    }

    boolean readsOnlyCommitted() {
        return readOnly && !hasInvalidated() && (enclosing == null || enclosing.readsOnlyCommitted());
    }

    public boolean hasInvalidated() {
        return !invalidations.isEmpty();
    }

    boolean hasInvalidated(String cache, String key) {
        return invalidations.covers(cache, key) || (enclosing != null && enclosing.hasInvalidated(cache, key));
    }

    @Nullable
    Put<?> put(String cache, String key) {
        return invalidations.put(cache, key);
    }

    void invalidate(Invalidations more) {
        if (more.isEmpty()) {
            return;
        }
        open();
        strong |= writer.isStrong(more);
        invalidations.addAll(more);

        if (enclosing != null) {
            enclosing.invalidate(more.withoutPuts());
        }
        if (connection == null) {
            // Even a key that was announced before: its data may have committed again since.
            writer.appendAlone(more.withoutPuts(), writer.newWriteId());
        } else if (state == State.COMMITTING) {
            flush(connection);
        }
    }

    private boolean flush(OwnConnection own) {
        joined.forEach(change -> change.addProvisionalClears(invalidations));
        if (invalidations.hasUnwritten() && !own.reachesOutbox()) {
            writtenDistrusted = true;
            readsMayBeUndone = true;
            return false;
        }
        return writer.appendIn(own, invalidations, writeId);
    }

    private void open() {
        if (writeId == 0) {
            writeId = writer.open();
        }
    }

    /** Keeps a copy that may hold uncommitted data until it is known not to. */
    void storeAfterCommit(int bytes, Runnable store) {
        if (state == State.OPEN && connection != null && storeBytes + bytes <= DeferredStores.MAX_BYTES) {
            storeBytes += bytes;
            stores.add(store);
        }
    }

    /** Writes the invalidations in one statement, and holds their keys as pending. If it throws, roll back. */
    public void beforeCommit() {
        state = State.COMMITTING;
        if (connection == null) {
            return;
        }

        joined = writer.runningChanges();
        for (Change change : joined) {
            open();
            change.joinCommit(invalidations);
        }
        // After a failed statement PostgreSQL turns the commit into a rollback, and its driver reports success.
        if (!flush(connection)
                && !writer.carriesOnAfterRollback()
                && !stores.isEmpty()
                && !writer.canCommit(connection.get())) {
            readsMayBeUndone = true;
        }
    }

    /** Call once nothing more will run in it. After a deadlock that somebody swallowed, MySQL commits only what came later. */
    public void aboutToCommit() {
        if (state != State.COMMITTING
                || connection == null
                || !writer.carriesOnAfterRollback()
                || (writeId == 0 && stores.isEmpty())) {
            return;
        }
        if (!marked) {
            keepNoValues();
        } else if (!writer.canCommit(connection.get())) {
            rollingBackToSavepoint();
        }
    }

    /** Call before the rollback. Invalidations stay, since their writes may be from before the savepoint. */
    public void rollingBackToSavepoint() {
        keepNoValues();
        invalidations.rewind();
    }

    private void keepNoValues() {
        readsMayBeUndone = true;
        writer.runningChanges().forEach(Change::keepNoValues);
        invalidations.dropPuts();
    }

    /** For a host that cannot tell whether the rows that were written made it into the commit. */
    public void distrustWritten() {
        writtenDistrusted = true;
        invalidations.rewind();
    }

    /**
     * Ends with {@link #confirm}. Throws if invalidations that were not part of the commit cannot be written now either.
     */
    public void committed() {
        end(State.COMMITTED, !writtenDistrusted);
        if (hasInvalidated()) {
            invalidations.puts().forEach(Put::recheck);
            writer.committed(invalidations, this, writer.visit());
        }
        if (!readsMayBeUndone && !stores.isEmpty()) {
            writer.storeWhenFresh(storeBytes, stores);
        }
        confirm();
    }

    /** After the commit: if it invalidated a strong cache, waits until it is everywhere. */
    public void confirm() {
        if (strong) {
            writer.confirm(this);
        }
    }

    /** The commit failed, and may have taken effect all the same. */
    public void inDoubt() {
        end(State.COMMITTED, false);
    }

    public void rolledBack() {
        end(State.ROLLED_BACK, false);
    }

    private void end(State outcome, boolean certain) {
        state = outcome;
        if (outcome == State.COMMITTED) {
            committed = writer.committedByNow();
        }
        if (!certain) {
            writer.runningChanges().forEach(Change::keepNoValues);
        }
        if (outcome == State.COMMITTED && connection == null && !readOnly) {
            writer.runningChanges().forEach(Change::committedWithoutOutbox);
        }
        if (writeId == 0) {
            return;
        }
        if (!certain || connection == null) {
            invalidations.dropPuts();
        }
        if (outcome == State.COMMITTED) {
            joined.forEach(change -> change.joinedCommitted(invalidations, certain));
        }
        writer.close(writeId, outcome == State.COMMITTED, certain);
        if (connection == null || outcome == State.COMMITTED) {
            writer.appendAlone(invalidations, writer.newWriteId());
        }
        if (outcome == State.COMMITTED) {
            // A node's bound counts from the last of the outbox rows, which may have committed only now.
            committed = writer.committedByNow();
        }
    }

    @Override
    public Version version() {
        return requireCommitted().version();
    }

    @Override
    public void awaitEverywhere() {
        requireCommitted().awaitEverywhere();
    }

    @Override
    public CompletableFuture<Void> whenEverywhere() {
        return requireCommitted().whenEverywhere();
    }

    private Write requireCommitted() {
        Write write = committed;
        if (write == null) {
            throw new IllegalStateException(
                    state == State.ROLLED_BACK
                            ? "The write was rolled back, and has no version"
                            : "A write has no version until its transaction has committed");
        }
        return write;
    }
}
