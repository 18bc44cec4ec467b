package io.freshet.outbox;

import io.freshet.Version;
import io.freshet.log.Clears;
import io.freshet.log.OutboxRow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A publisher's side of the database, for one thread. Every statement is autocommit, so a frozen publisher
 * holds no lock. Each call ends in bounded time, and throws if it fails.
 */
public interface Claims extends CounterRow, RollCalls {

    /**
     * Starts a new log, unless the row already belongs to this incarnation of the server. If that ends a log, it adds
     * a suspect member that stands for any whose join was lost, with the largest bound among this and the members'.
     */
    void renew(long logId, Duration maxStaleness);

    /**
     * Lets the log go on under this incarnation of the server, for a database that never loses a commit. Returns false if
     * there is no log, it was retired, or the tables are not the ones that it was written in.
     */
    boolean resume();

    /** Claims the next version if the counter still is as it was read. */
    @Nullable
    Claim takeOver(Counter seen);

    /**
     * Reads the unpublished rows and the counter in one snapshot.
     *
     * @param except caches whose rows are left out, because the round clears them
     * @return null if the claim is lost
     */
    @Nullable
    Waiting readOutbox(Claim claim, Set<String> except, int maxBytes);

    /** Records the claimed round, which the last read made, as published and claims the next. Returns null if the claim was lost. */
    @Nullable
    Claim advance(Claim claim, Waiting sent, Clears clears, Set<String> provisional);

    /** Puts the records up to this version into the counter row, for as long as it is the last published. Any thread calls it. */
    void leaveLastRounds(Version published, List<byte[]> records);

    /** Deletes a bounded number of published rows, and returns whether that was all. A second thread calls it. */
    boolean deletePublished(long logId);

    /**
     * The right to send one version.
     *
     * @param previous the last acknowledged version
     * @param clears as of {@code previous}
     * @param provisional the caches whose provisional clears were not settled by {@code previous}
     */
    record Claim(long logId, long version, long previous, Clears clears, Set<String> provisional) {}

    /**
     * What one snapshot of the outbox held.
     *
     * @param rows all waiting rows, or null if they exceed the limit
     * @param bytesByCache the size of the rows that were looked at
     * @param receipt tells the database later which rows these were
     */
    record Waiting(@Nullable List<OutboxRow> rows, Map<String, Long> bytesByCache, String receipt) {}
}
