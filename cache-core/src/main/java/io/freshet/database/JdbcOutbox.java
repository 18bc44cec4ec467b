package io.freshet.database;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.OverloadedException;
import io.freshet.log.Namespace;
import io.freshet.log.RoundFormat;
import io.freshet.node.TieredCache.Reading;
import io.freshet.outbox.Members.Standing;
import io.freshet.outbox.Outbox;
import io.freshet.outbox.Outbox.LogEnd;
import io.freshet.outbox.Roll;
import io.freshet.runtime.Waits;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What a node's side has in common in all dialects. */
public abstract class JdbcOutbox extends JdbcCounterRow implements Outbox {

    private static final int MAX_WRITERS = 4;
    private static final Duration WRITER_WAIT = Duration.ofSeconds(10);

    /** Leaves one each for the probe, the backlog, the watch, the rounds, the last rounds and the deletes. */
    public static final int CONNECTIONS = MAX_WRITERS + 6;

    private final Semaphore writers = new Semaphore(MAX_WRITERS, true);

    /** The data source should be a pool of Freshet's own, at READ COMMITTED: a busy one would starve the probe. */
    protected JdbcOutbox(DataSource dataSource, Namespace namespace, CommonSql sql) {
        super(dataSource, namespace, sql);
    }

    @Override
    public Reading probe(long member) {
        return statements.query(sql.probe(), JdbcOutbox::reading, namespace, member, namespace);
    }

    private static Reading reading(ResultSet row) throws SQLException {
        Counter counter = counter(row);
        if (row.getObject(5) == null) {
            return new Reading(counter, Standing.MISSING);
        }
        return new Reading(counter, row.getBoolean(5) ? Standing.SUSPECT : Standing.MEMBER);
    }

    @Override
    public @Nullable LogEnd readLogEnd(long applied) {
        return statements.<@Nullable LogEnd>query(sql.readLogEnd(), JdbcOutbox::logEnd, applied, namespace);
    }

    private static @Nullable LogEnd logEnd(ResultSet row) throws SQLException {
        Counter counter = counter(row);
        byte[] clears = row.getBytes(5);
        byte[] lastRounds = row.getBytes(6);
        Set<String> provisional = new HashSet<>();
        // Damage may hide a provisional clear, so it proves nothing until a publisher has replaced it.
        boolean damaged = clears != null && RoundFormat.decodeClears(clears, provisional) == null;
        return counter == null || damaged
                ? null
                : new LogEnd(counter, provisional, lastRounds == null ? List.of() : RecordList.split(lastRounds));
    }

    @Override
    public void join(long member, Duration maxStaleness) {
        statements.call(sql.join(), namespace, member, millis(maxStaleness));
    }

    @Override
    public void leave(long member) {
        statements.call(sql.leave(), namespace, member);
    }

    @Override
    public Roll readRoll() {
        return asWriter(super::readRoll);
    }

    /** Leaves the probe and the publisher their connections. */
    protected final <T> T asWriter(Supplier<T> statement) {
        if (!Waits.upTo(WRITER_WAIT.toNanos(), nanos -> writers.tryAcquire(nanos, NANOSECONDS))) {
            throw new OverloadedException("No connection for an invalidation in " + WRITER_WAIT.toSeconds() + " s");
        }
        try {
            return statement.get();
        } finally {
            writers.release();
        }
    }
}
