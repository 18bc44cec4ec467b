package io.freshet.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.node.SharedTier.Locking;
import io.freshet.runtime.Clock;
import io.freshet.shared.LockState;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Lets one node at a time load a key, while the others watch Redis for its result. Thread-safe.
 *
 * <p>Only a flight's leader comes here, so a node has one watcher for each key. A batch waits only while it would have
 * nothing else to load: that keeps it to one query, and no two batches wait for each other.
 */
final class LoadLocks<K, V> {
    private static final long LEAST_PAUSE = Duration.ofMillis(1).toNanos();
    private static final long MOST_PAUSE = Duration.ofMillis(100).toNanos();

    /** A pause is at most this share of the time waited, and so of the load's. */
    private static final int PAUSES_PER_WAIT = 10;

    private final Levels<K, V> levels;
    private final CacheMeters meters;
    private final Guard guard;
    private final Clock clock;
    private final long patience;

    LoadLocks(Levels<K, V> levels, CacheMeters meters, NodeParts node) {
        this.levels = levels;
        this.meters = meters;
        this.guard = node.guard();
        this.clock = node.clock();
        LoadLimits limits = node.settings().loads();
        // Long enough for one waiter to replace a dead holder, and short enough to leave time for a load.
        this.patience =
                Math.min(2 * limits.lockTime().toNanos(), limits.maxWait().toNanos() / 2);
    }

    /** Yields the lookups that this reader must load. The others have been answered. */
    CompletableFuture<List<Lookup<K, V>>> awaitTurn(List<Lookup<K, V>> lookups, Caller caller) {
        return step(lookups, caller, false);
    }

    private CompletableFuture<List<Lookup<K, V>>> step(List<Lookup<K, V>> lookups, Caller caller, boolean checked) {
        List<Lookup<K, V>> open = Lookup.unanswered(lookups);
        if (open.isEmpty() || any(open, LockState.TAKEN) || any(open, LockState.NONE)) {
            return completedFuture(open);
        }
        if (any(open, LockState.UNTRIED) || any(open, LockState.OURS)) {
            return checked ? completedFuture(open) : check(open, caller);
        }
        long since = Long.MAX_VALUE;
        for (Lookup<K, V> lookup : open) {
            Stamp waiting = requireNonNull(lookup.lock.waitingSince);
            if (!isWorthWaiting(lookup, waiting, caller)) {
                return completedFuture(open);
            }
            since = Math.min(since, waiting.started);
        }
        long waited = clock.nanos() - since;
        long left = (caller.holdsResources() ? Math.min(patience, Loads.SHORT_PATIENCE) : patience) - waited;
        if (left <= 0) {
            meters.lockTimeouts.increment();
            return completedFuture(open);
        }
        long pause = Math.min(left, Math.max(LEAST_PAUSE, Math.min(waited / PAUSES_PER_WAIT, MOST_PAUSE)));
        return caller.pace().pause(pause).thenCompose(paused -> check(open, caller));
    }

    private boolean any(List<Lookup<K, V>> lookups, LockState state) {
        return lookups.stream().anyMatch(lookup -> lookup.lock.state == state);
    }

    /** It is not once the key is invalidated: a key that is written constantly would never be answered. */
    private boolean isWorthWaiting(Lookup<K, V> lookup, Stamp since, Caller caller) {
        return guard.demand(levels.cache, lookup.text, caller.floor())
                .accepts(new Stamp(since.view, since.asOf), Clock.NEVER);
    }

    private CompletableFuture<List<Lookup<K, V>>> check(List<Lookup<K, V>> open, Caller caller) {
        return levels.readL2(open, caller, Locking.ALL).thenCompose(read -> {
            open.stream()
                    .filter(lookup -> lookup.answer() != null && lookup.lock.waitingSince != null)
                    .forEach(lookup -> meters.loadsSaved.increment());
            return step(open, caller, true);
        });
    }
}
