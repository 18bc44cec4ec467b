package io.freshet.node;

import io.freshet.Version;
import io.freshet.Write;
import io.freshet.outbox.OutboxRow;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A node's part in one database transaction. The host calls {@link #beforeCommit}, and then exactly one of
 * {@link #committed}, {@link #rolledBack} and {@link #inDoubt}.
 *
 * <p>It belongs to the transaction's thread until it ends. After that, any thread may ask for its version.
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
    private final Invalidations invalidations = new Invalidations();
    private final List<Runnable> stores = new ArrayList<>();

    private volatile State state = State.OPEN;
    private volatile @Nullable Version version;
    private @Nullable Supplier<Connection> connection;
    private long writeId;
    private long storeBytes;
    private boolean partlyRolledBack;

    Transaction(Writer writer, @Nullable Stamp start, boolean readOnly) {
        this.writer = writer;
        this.start = start;
        this.readOnly = readOnly;
    }

    /** From before the transaction could read anything, or null if that moment is unknown. */
    @Nullable
    Stamp start() {
        return start;
    }

    boolean readsOnlyCommitted() {
        return readOnly && !hasInvalidated();
    }

    public boolean hasInvalidated() {
        return !invalidations.isEmpty();
    }

    boolean hasInvalidated(String cache, String key) {
        return invalidations.covers(cache, key);
    }

    void invalidate(String cache, @Nullable Collection<String> keys) {
        if (!hasInvalidated()) {
            writeId = writer.open();
        }
        invalidations.add(cache, keys);
        if (state == State.COMMITTING) {
            flush();
        }
    }

    /** Keeps a copy that may hold uncommitted data until it is known not to. */
    void storeAfterCommit(int bytes, Runnable store) {
        if (storeBytes + bytes <= DeferredStores.MAX_BYTES) {
            storeBytes += bytes;
            stores.add(store);
        }
    }

    /**
     * Writes the invalidations in one statement, and holds their keys as pending. If it throws, roll back.
     *
     * @param transactional the transaction's connection, or null if it cannot write to the outbox; the invalidations
     *     then commit by themselves, after the transaction
     */
    public void beforeCommit(@Nullable Supplier<Connection> transactional) {
        connection = readOnly ? null : transactional;
        state = State.COMMITTING;
        flush();
    }

    private void flush() {
        Supplier<Connection> joined = connection;
        if (joined != null) {
            List<OutboxRow> rows = invalidations.takeUnwritten(writeId);
            if (!rows.isEmpty()) {
                writer.appendIn(joined.get(), rows);
            }
        }
    }

    /** Call before the rollback. Invalidations stay, since their writes may be from before the savepoint. */
    public void rollingBackToSavepoint() {
        partlyRolledBack = true;
        invalidations.rewind();
    }

    /** For a host that cannot tell whether the rows that were written made it into the commit. */
    public void distrustWritten() {
        invalidations.rewind();
    }

    /** Throws if invalidations that could not join the transaction cannot be written now either. */
    public void committed() {
        inDoubt();
        if (!partlyRolledBack && !stores.isEmpty()) {
            writer.storeWhenFresh(storeBytes, List.copyOf(stores));
        }
    }

    /** The commit failed, and may have taken effect all the same. */
    public void inDoubt() {
        state = State.COMMITTED;
        if (hasInvalidated()) {
            writer.close(writeId, true);
            writer.appendAlone(invalidations);
        }
    }

    public void rolledBack() {
        state = State.ROLLED_BACK;
        if (hasInvalidated()) {
            writer.close(writeId, false);
        }
    }

    @Override
    public Version version() {
        if (state != State.COMMITTED) {
            throw new IllegalStateException(
                    state == State.ROLLED_BACK
                            ? "The write was rolled back, and has no version"
                            : "A write has no version until its transaction has committed");
        }
        Version known = version;
        if (known == null) {
            known = writer.version();
            version = known;
        }
        return known;
    }
}
