package io.freshet.node;

import io.freshet.runtime.Clock;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Lets a node's audits reload one at a time, and once per interval on average. An ordinary pick may be one turn early
 * and a favoured one two, so that a key which is seldom read still finds a turn among those that are read constantly.
 *
 * <p>Thread-safe. No future is completed under its lock.
 */
final class AuditTurns {

    private final Clock clock;
    private final long interval;
    private final long maxWait;
    private long nextAt;
    private long ordinaryTurns;
    private boolean running;
    private @Nullable CompletableFuture<?> awaited;
    private long awaitedSince;

    AuditTurns(Clock clock, LoadLimits limits) {
        this.clock = clock;
        this.interval = limits.auditInterval().toNanos();
        this.maxWait = limits.maxWait().toNanos();
    }

    /** Whoever gets a turn must {@link #end} it. */
    synchronized boolean take(Pick pick) {
        long now = clock.nanos();
        if (running || now < nextAt - (pick == Pick.FAVOURED ? 2 : 1) * interval) {
            return false;
        }
        running = true;
        nextAt = Math.max(nextAt, now) + interval;
        ordinaryTurns += pick == Pick.ORDINARY ? 1 : 0;
        return true;
    }

    /** Each load that was nested in the reload costs a further turn. */
    synchronized void end(int nestedLoads) {
        nextAt += nestedLoads * interval;
        running = false;
        awaited = null;
    }

    /** How long it is until a turn is due, or zero if one is. */
    synchronized long untilDue() {
        return running ? interval : Math.max(0, nextAt - clock.nanos());
    }

    synchronized long ordinaryTurns() {
        return ordinaryTurns;
    }

    /** Returns a copy of the running reload's future, which {@link #giveUpIfOverdue} may cancel. */
    synchronized <T> CompletableFuture<T> await(CompletableFuture<T> reload) {
        CompletableFuture<T> copy = reload.copy();
        awaited = copy;
        awaitedSince = clock.nanos();
        return copy;
    }

    /** A future that never completes must not end all audits. */
    void giveUpIfOverdue() {
        CompletableFuture<?> overdue;
        synchronized (this) {
            overdue = clock.nanos() - awaitedSince > maxWait ? awaited : null;
        }
        if (overdue != null) {
            overdue.cancel(false);
        }
    }
}
