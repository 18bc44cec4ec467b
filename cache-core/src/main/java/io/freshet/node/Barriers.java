package io.freshet.node;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.FreshetException;
import io.freshet.UnconfirmedWriteException;
import io.freshet.node.WaitMeters.Outcome;
import io.freshet.outbox.Members;
import io.freshet.outbox.Roll;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Futures;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Pace;
import io.freshet.runtime.Scheduler;
import io.freshet.runtime.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Lets committed writes wait until no node can serve what they replaced.
 *
 * <p>Any thread asks; one loop does the rest, and runs no caller's code. Each turn raises one barrier for all who
 * asked before it, and reads the roll once for all open barriers, so no write queues behind another's wait.
 */
final class Barriers implements AutoCloseable {

    static final int MAX_WAITING = 100_000;

    private static final long LEAST_POLL = Duration.ofMillis(1).toNanos();
    private static final long MOST_POLL = Duration.ofMillis(50).toNanos();
    private static final Duration IDLE = Duration.ofMinutes(1);
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(10);

    /** Beyond any bound and any statement's time limit. The loop ends every wait before this. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(62);

    private record Wait(long committedAt, long askedAt, CompletableFuture<Void> done) {}

    private record Open(Barrier barrier, long raisedAt, List<Wait> waits) {}

    private final Members members;
    private final Clock clock;
    private final Pace blocking;
    private final Executor resuming;
    private final WaitMeters meters;
    private final long ownBound;
    private final Outage outage = new Outage(LoggerFactory.getLogger(Barriers.class), "Confirming writes");
    private final Set<Wait> unfinished = ConcurrentHashMap.newKeySet();
    private final Queue<Wait> asked = new ConcurrentLinkedQueue<>();
    private final List<Wait> unraised = new ArrayList<>();
    private final List<Open> open = new ArrayList<>();
    private final Scheduler.Loop loop;
    private long largestBound;
    private volatile boolean closed;

    Barriers(Members members, Clock clock, Timing timing, Scheduler scheduler, Executor resuming, WaitMeters meters) {
        this.members = members;
        this.clock = clock;
        this.blocking = scheduler.blocking();
        this.resuming = resuming;
        this.meters = meters;
        ownBound = timing.maxStaleness().toNanos();
        largestBound = ownBound;
        loop = scheduler.repeat("barriers", this::step);
    }

    /** Blocks for the writes that had committed by the given time, which has passed. */
    void await(long committedAt) {
        CompletableFuture<Void> done = ask(committedAt);
        try {
            if (!blocking.await(done, LONGEST_WAIT.toNanos())) {
                throw new UnconfirmedWriteException("the wait did not end", null);
            }
        } catch (FreshetException e) {
            throw e.getCause() instanceof InterruptedException interrupt
                    ? new UnconfirmedWriteException("the thread was interrupted", interrupt)
                    : e;
        }
        Futures.join(done);
    }

    /** The same, without blocking. */
    CompletableFuture<Void> when(long committedAt) {
        return ask(committedAt).whenCompleteAsync((done, failure) -> {}, resuming);
    }

    private CompletableFuture<Void> ask(long committedAt) {
        if (unfinished.size() >= MAX_WAITING) {
            meters.record(Outcome.UNCONFIRMED, 0);
            return failedFuture(new UnconfirmedWriteException(MAX_WAITING + " writes are waiting", null));
        }
        Wait wait = new Wait(committedAt, clock.nanos(), new CompletableFuture<>());
        unfinished.add(wait);
        // Checked after the wait is listed, so that either this or close() ends it.
        if (closed) {
            fail(wait, "this node is closed", null);
        } else {
            asked.add(wait);
            loop.wake();
        }
        return wait.done();
    }

    private Duration step() {
        if (!open.isEmpty()) {
            poll();
        }
        settle();
        for (Wait wait = asked.poll(); wait != null; wait = asked.poll()) {
            unraised.add(wait);
        }
        if (!unraised.isEmpty()) {
            raise();
        }
        if (open.isEmpty()) {
            return unraised.isEmpty() ? IDLE : Duration.ofNanos(MOST_POLL);
        }
        // Acknowledgements come within milliseconds or, most likely, not at all.
        long age = clock.nanos() - open.get(open.size() - 1).raisedAt();
        return Duration.ofNanos(Math.max(LEAST_POLL, Math.min(MOST_POLL, age / 8)));
    }

    private void raise() {
        try {
            Roll roll = members.raiseBarrier();
            largestBound = roll.members().values().stream()
                    .mapToLong(member -> member.maxStaleness().toNanos())
                    .reduce(ownBound, Math::max);
            open.add(new Open(new Barrier(roll, largestBound), clock.nanos(), new ArrayList<>(unraised)));
            unraised.clear();
            outage.succeeded();
        } catch (RuntimeException e) {
            outage.failed(e);
            long now = clock.nanos();
            unraised.removeIf(wait -> {
                boolean over = now - wait.committedAt() >= largestBound;
                if (over) {
                    fail(wait, "the database does not say which nodes there are", e);
                }
                return over;
            });
        }
    }

    private void poll() {
        try {
            Roll roll = members.readRoll();
            open.forEach(each -> each.barrier().update(roll));
            outage.succeeded();
        } catch (RuntimeException e) {
            // The members are known, and their bounds run out all the same.
            outage.failed(e);
        }
    }

    private void settle() {
        long now = clock.nanos();
        for (Open each : open) {
            long patience = each.barrier().patience();
            each.waits().removeIf(wait -> {
                boolean over = now - wait.committedAt() >= patience;
                if (over && end(wait, patience == 0 ? Outcome.ACKNOWLEDGED : Outcome.BOUND)) {
                    wait.done().complete(null);
                }
                return over;
            });
        }
        open.removeIf(each -> each.waits().isEmpty());
    }

    private void fail(Wait wait, String reason, @Nullable Throwable cause) {
        if (end(wait, Outcome.UNCONFIRMED)) {
            wait.done().completeExceptionally(new UnconfirmedWriteException(reason, cause));
        }
    }

    private boolean end(Wait wait, Outcome outcome) {
        boolean first = unfinished.remove(wait);
        if (first) {
            meters.record(outcome, clock.nanos() - wait.askedAt());
        }
        return first;
    }

    /** Gives the waits some time to end, and fails the rest. */
    @Override
    public void close() {
        try {
            CompletableFuture.allOf(unfinished.stream().map(Wait::done).toArray(CompletableFuture<?>[]::new))
                    .get(CLOSE_WAIT.toNanos(), NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            // Each wait's own caller is told.
        }
        closed = true;
        loop.close();
        unfinished.forEach(wait -> fail(wait, "this node is closed", null));
    }
}
