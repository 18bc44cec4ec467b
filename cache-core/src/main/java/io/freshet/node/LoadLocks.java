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
    private static final long LOAD_NOW = -1;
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
    CompletableFuture<List<Lookup<K, V>>> awaitTurn(List<Lookup<K, V>> lookups, Caller caller, long arrivedAt) {
        return watch(lookups, caller, arrivedAt, false);
    }

    /** A loop while the pace blocks, so that a long wait does not deepen the stack. */
    private CompletableFuture<List<Lookup<K, V>>> watch(
            List<Lookup<K, V>> lookups, Caller caller, long arrivedAt, boolean checkedBefore) {
        for (boolean checked = checkedBefore; ; checked = true) {
            List<Lookup<K, V>> open = Lookup.unanswered(lookups);
            long pause = pause(open, caller, arrivedAt, checked);
            if (pause == LOAD_NOW) {
                return completedFuture(open);
            }
            CompletableFuture<?> checking = pause == 0
                    ? check(open, caller)
                    : caller.pace().pause(pause).thenCompose(paused -> check(open, caller));
            if (!checking.isDone() || checking.isCompletedExceptionally()) {
                return checking.thenCompose(done -> watch(open, caller, arrivedAt, true));
            }
        }
    }

    /** Returns the time until Redis is asked again. */
    private long pause(List<Lookup<K, V>> open, Caller caller, long arrivedAt, boolean checked) {
        if (open.isEmpty() || any(open, LockState.TAKEN) || any(open, LockState.NONE)) {
            return LOAD_NOW;
        }
        if (any(open, LockState.UNTRIED) || any(open, LockState.OURS)) {
            return checked ? LOAD_NOW : 0;
        }
        if (!open.stream().allMatch(lookup -> isWorthWaiting(lookup, caller))) {
            return LOAD_NOW;
        }
        long now = clock.nanos();
        long waited = now - arrivedAt;
        long most = caller.holdsResources() ? Math.min(patience, Loads.SHORT_PATIENCE) : patience;
        long left = Math.min(most - waited, caller.locksUntil() - now);
        if (left <= 0) {
            meters.lockTimeouts.increment();
            return LOAD_NOW;
        }
        return Math.min(left, Math.max(LEAST_PAUSE, Math.min(waited / PAUSES_PER_WAIT, MOST_PAUSE)));
    }

    private boolean any(List<Lookup<K, V>> lookups, LockState state) {
        for (Lookup<K, V> lookup : lookups) {
            if (lookup.lock.state == state) {
                return true;
            }
        }
        return false;
    }

    /** It is not once the key is invalidated: a key that is written constantly would never be answered. */
    private boolean isWorthWaiting(Lookup<K, V> lookup, Caller caller) {
        Stamp since = requireNonNull(lookup.lock.waitingSince);
        return guard.demand(levels.cache, lookup.text, caller.floor())
                .accepts(new Stamp(since.view, since.asOf), Clock.NEVER);
    }

    private CompletableFuture<Void> check(List<Lookup<K, V>> open, Caller caller) {
        return levels.readL2(open, caller, Locking.ALL)
                .thenRun(() -> meters.loadsSaved.increment((double) open.stream()
                        .filter(lookup -> lookup.answer() != null && lookup.lock.waitingSince != null)
                        .count()));
    }
}
