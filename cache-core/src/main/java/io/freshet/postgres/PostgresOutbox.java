package io.freshet.postgres;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.FreshetException;
import io.freshet.OverloadedException;
import io.freshet.log.KeyLines;
import io.freshet.log.Namespace;
import io.freshet.log.OutboxRow;
import io.freshet.outbox.Outbox;
import io.freshet.runtime.Waits;
import java.sql.Connection;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A node's side of PostgreSQL. */
public final class PostgresOutbox extends PostgresCounterRow implements Outbox {

    private static final int MAX_WRITERS = 4;
    private static final Duration WRITER_WAIT = Duration.ofSeconds(10);

    /** A pool of this size always has one connection each for the probe, the rounds and the deletes. */
    public static final int CONNECTIONS = MAX_WRITERS + 3;

    private final Semaphore writers = new Semaphore(MAX_WRITERS, true);

    /** The data source should be a pool of Freshet's own, at READ COMMITTED: a busy one would starve the probe. */
    public PostgresOutbox(DataSource dataSource, Namespace namespace) {
        super(dataSource, namespace);
    }

    @Override
    public void append(Connection transaction, List<OutboxRow> rows) {
        Statements.execute(transaction, Sql.APPEND, parameters(rows));
    }

    @Override
    public boolean canCommit(Connection transaction) {
        try {
            Statements.execute(transaction, Sql.NOTHING, new Object[0]);
            return true;
        } catch (FreshetException e) {
            return false;
        }
    }

    @Override
    public void append(List<OutboxRow> rows) {
        if (!Waits.upTo(WRITER_WAIT.toNanos(), nanos -> writers.tryAcquire(nanos, NANOSECONDS))) {
            throw new OverloadedException("No connection for an invalidation in " + WRITER_WAIT.toSeconds() + " s");
        }
        try {
            statements.update(Sql.APPEND, parameters(rows));
        } finally {
            writers.release();
        }
    }

    private @Nullable Object[] parameters(List<OutboxRow> rows) {
        long[] writeIds = new long[rows.size()];
        String[] caches = new String[rows.size()];
        @Nullable String[] lines = new String[rows.size()];
        boolean[] provisional = new boolean[rows.size()];
        for (int i = 0; i < rows.size(); i++) {
            OutboxRow row = rows.get(i);
            Collection<String> keys = row.keys();
            writeIds[i] = row.writeId();
            provisional[i] = row.provisional();
            caches[i] = row.cache();
            lines[i] = keys == null ? null : KeyLines.join(keys);
        }
        return new Object[] {namespace, writeIds, caches, lines, provisional};
    }
}
