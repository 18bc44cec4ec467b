package io.freshet.node;

import io.freshet.Watch;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Futures;
import io.freshet.runtime.Pace;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Knows each thread's circumstances: the load or change that it is running, its visit and its transaction.
 *
 * <p>Thread-safe. A thread counts itself in before it starts a load, invalidates in a transaction or takes on a
 * floor, and only asks about itself, so while the count is zero an L1 hit can skip the thread-local look-ups.
 */
@SuppressWarnings("ThreadLocalUsage") // One set for each node: a load of one is nothing to another.
final class Callers {

    private final Transactions transactions;
    private final Pace blocking;
    private final Pace nonBlocking;
    private final ThreadLocal<@Nullable LoadFrame> loads = new ThreadLocal<>();
    private final ThreadLocal<@Nullable Visit> visits = new ThreadLocal<>();
    private final ThreadLocal<List<Change>> changes = ThreadLocal.withInitial(List::of);
    private final ThreadLocal<Consumer<String>> watches = ThreadLocal.withInitial(() -> cache -> {});
    private final AtomicInteger particular = new AtomicInteger();

    Callers(Transactions transactions, Pace blocking, Pace nonBlocking) {
        this.blocking = blocking;
        this.transactions = transactions;
        this.nonBlocking = nonBlocking;
    }

    /** Whether an L1 hit on this thread needs no bookkeeping and no look at its own writes. Allocates nothing. */
    boolean isPlain() {
        return particular.get() == 0
                || (loads.get() == null && floor(visits.get()) == Clock.NEVER && !transactions.hasInvalidated());
    }

    private long floor(@Nullable Visit visit) {
        long floor = visit == null ? Clock.NEVER : visit.floor;
        List<Change> running = changes.get();
        for (int i = 0; i < running.size(); i++) {
            floor = Math.max(floor, running.get(i).floor());
        }
        return floor;
    }

    /**
     * Describes a read on this thread.
     *
     * @param async whether it would rather not block. It does where its loader needs the thread's own state.
     * @param namedOuter the load that makes the read, if that runs on another thread
     */
    Caller current(boolean async, @Nullable LoadFrame namedOuter) {
        LoadFrame outer = namedOuter != null ? namedOuter : loads.get();
        Visit visit = visits.get();
        Transaction transaction = transactions.current();
        boolean inSession = transaction == null && transactions.inSession();
        Stamp start = transaction != null ? transaction.start() : inSession && visit != null ? visit.start : null;
        long floor = Math.max(outer == null ? Clock.NEVER : outer.floor, floor(visit));
        boolean blocks = !async || transaction != null || inSession || visit != null;
        return new Caller(
                outer,
                transaction,
                inSession,
                !changes.get().isEmpty(),
                start,
                floor,
                outer == null ? Long.MAX_VALUE : outer.locksUntil,
                async,
                blocks ? blocking : nonBlocking,
                watches.get());
    }

    /** The same read, gone on in another thread. */
    Caller elsewhere(Caller caller) {
        return new Caller(
                caller.outerLoad(),
                null,
                false,
                caller.inChange(),
                null,
                caller.floor(),
                caller.locksUntil(),
                true,
                nonBlocking,
                caller.watch());
    }

    /** For a load that outlives its read. It keeps the start, in case the loader holds on to the reader's snapshot. */
    Caller detached(Caller caller, boolean async) {
        return new Caller(
                null,
                null,
                false,
                false,
                caller.start(),
                caller.floor(),
                caller.locksUntil(),
                async,
                nonBlocking,
                cache -> {});
    }

    Watch watch(Consumer<String> listener) {
        Consumer<String> outer = watches.get();
        watches.set(listener.andThen(outer));
        return () -> watches.set(outer);
    }

    @Nullable
    Visit visit() {
        return visits.get();
    }

    /** The changes whose methods are running on this thread. */
    List<Change> changes() {
        return changes.get();
    }

    Binding bind(Visit visit) {
        Visit outer = visits.get();
        if (visit.isAheadOfNode()) {
            countIn();
        }
        visits.set(visit);
        return () -> {
            visits.set(outer);
            if (visit.isAheadOfNode()) {
                countOut();
            }
        };
    }

    <T> CompletableFuture<T> runLoad(LoadFrame frame, Futures.Step<T> load) {
        LoadFrame before = loads.get();
        countIn();
        loads.set(frame);
        try {
            return Futures.attempt(load);
        } finally {
            loads.set(before);
            countOut();
        }
    }

    Binding bind(Change change) {
        List<Change> before = changes.get();
        List<Change> running = new ArrayList<>(before);
        running.add(change);
        changes.set(running);
        return () -> changes.set(before);
    }

    void countIn() {
        particular.incrementAndGet();
    }

    void countOut() {
        particular.decrementAndGet();
    }
}
