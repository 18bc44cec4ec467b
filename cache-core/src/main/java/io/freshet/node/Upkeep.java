package io.freshet.node;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.OverloadedException;
import io.freshet.node.SharedTier.Locking;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Futures;
import io.freshet.runtime.Outage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Extends and refreshes the copies that reads found due. No reader waits for either.
 *
 * <p>Thread-safe. A refresh is an ordinary read that accepts only a copy which needs none. So it is fenced, capped and
 * locked like any other, and all nodes but one take its result from Redis.
 */
final class Upkeep<K, V> {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

    /** Past this, copies are served until they expire. */
    private static final int MAX_REFRESHING = 10_000;

    private final Levels<K, V> levels;
    private final Lifetimes lifetimes;
    private final Loads<K, V> loads;
    private final CacheMeters meters;
    private final Callers callers;
    private final Clock clock;
    private final Outage outage;
    private final Set<String> refreshing = ConcurrentHashMap.newKeySet();

    Upkeep(Levels<K, V> levels, Loads<K, V> loads, CacheMeters meters, NodeParts node) {
        this.levels = levels;
        this.lifetimes = levels.lifetimes;
        this.loads = loads;
        this.meters = meters;
        this.callers = node.callers();
        this.clock = node.clock();
        this.outage = new Outage(LOG, "Refreshing the cache " + levels.cache);
    }

    /** Takes a loader for another thread, or null if this reader has none to give. */
    void tend(List<Lookup<K, V>> lookups, @Nullable Loader<K, V> loader, Caller caller) {
        List<Lookup<K, V>> outworn = new ArrayList<>();
        for (Lookup<K, V> lookup : lookups) {
            Copy<V> copy = lookup.due;
            if (copy == null || copy.absent) {
                continue;
            }
            long now = clock.nanos();
            Life life = copy.life();
            if (now < life.dueAt()) {
                // It was only picked for an audit.
                continue;
            }
            if (lifetimes.canExtend(life, now)) {
                copy.live(lifetimes.postponed(life, now));
                extend(lookup.text, copy, now);
            } else if (loader != null && lifetimes.needsRefresh(life, now) && refreshing.size() < MAX_REFRESHING) {
                copy.live(lifetimes.postponed(life, now));
                if (refreshing.add(lookup.text)) {
                    outworn.add(lookup);
                }
            }
        }
        if (loader != null && !outworn.isEmpty()) {
            refresh(Lookup.twins(outworn, Tolerance.REFRESHED), loader, callers.detached(caller, true));
        }
    }

    /** Redis goes first, so that the copy never outlives its entry. */
    private void extend(String key, Copy<V> copy, long now) {
        long wanted = lifetimes.extension(key);
        CompletableFuture<Long> granted =
                copy.inL1Only ? completedFuture(now + wanted) : levels.shared.extend(key, wanted);
        var unused = granted.thenAccept(expiry -> {
            Life before = copy.life();
            copy.live(lifetimes.extended(before, expiry));
            if (expiry > before.expiresAt()) {
                meters.extensions.increment();
            }
        });
    }

    private void refresh(List<Lookup<K, V>> lookups, Loader<K, V> loader, Caller caller) {
        var unused = caller.pace()
                .start(() -> levels.readL2(lookups, caller, Locking.ALL)
                        .thenCompose(read -> loads.load(lookups, loader, caller)))
                .whenComplete((done, failure) -> {
                    lookups.forEach(lookup -> refreshing.remove(lookup.text));
                    if (failure == null) {
                        meters.refreshes.increment(lookups.size());
                        outage.succeeded();
                    } else {
                        meters.failedRefreshes.increment(lookups.size());
                        if (!(Futures.cause(failure) instanceof OverloadedException)) {
                            outage.failedInApplication(failure);
                        }
                    }
                });
    }
}
