package io.freshet.node;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.freshet.node.SharedTier.Locking;
import io.freshet.runtime.Futures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Answers reads whose loads fail from copies that are past their expiry or the bound, where the cache allows it.
 *
 * <p>Thread-safe. While loads fail and the node cannot prove that it is fresh, the database is probably down. Then one
 * reader in a second tries it, and the others do not wait for its timeouts.
 */
final class StaleAnswers<K, V> {
    private static final long TRIAL_INTERVAL = Duration.ofSeconds(1).toNanos();

    private final Levels<K, V> levels;
    private final boolean allowed;
    private final CacheMeters meters;
    private final NodeParts node;
    private final AtomicLong nextTrial = new AtomicLong();
    private volatile boolean failing;

    StaleAnswers(Levels<K, V> levels, CacheSettings settings, CacheMeters meters, NodeParts node) {
        this.levels = levels;
        this.allowed = !settings.staleIfError().isZero();
        this.meters = meters;
        this.node = node;
    }

    /** Runs the load, which answers the lookups or fails. */
    CompletableFuture<Void> around(List<Lookup<K, V>> lookups, Caller caller, Supplier<CompletableFuture<Void>> load) {
        // Nothing may be built or written from a stale value unawares.
        if (!allowed || caller.outerLoad() != null || !caller.readsOnlyCommitted()) {
            return load.get();
        }
        if (!isSpared(caller)) {
            return tryLoad(lookups, caller, load);
        }
        return answer(lookups, caller)
                .thenCompose(answered -> answered ? CompletableFuture.allOf() : tryLoad(lookups, caller, load));
    }

    private boolean isSpared(Caller caller) {
        long freshAsOf = node.progress().freshAsOf();
        long now = node.clock().nanos();
        if (!failing || freshAsOf > node.guard().notBefore(now, caller.floor())) {
            return false;
        }
        long trial = nextTrial.get();
        return now < trial || !nextTrial.compareAndSet(trial, now + TRIAL_INTERVAL);
    }

    private CompletableFuture<Void> tryLoad(
            List<Lookup<K, V>> lookups, Caller caller, Supplier<CompletableFuture<Void>> load) {
        CompletableFuture<Void> loading = Futures.attempt(() -> load.get().thenRun(() -> failing = false));
        Caller later = loading.isDone() ? caller : node.callers().elsewhere(caller);
        return loading.exceptionallyCompose(failure -> {
            if (!(Futures.cause(failure) instanceof Exception)
                    || Thread.currentThread().isInterrupted()) {
                return failedFuture(failure);
            }
            failing = true;
            nextTrial.set(node.clock().nanos() + TRIAL_INTERVAL);
            return answer(Lookup.unanswered(lookups), later)
                    .thenCompose(answered -> answered ? CompletableFuture.allOf() : failedFuture(failure));
        });
    }

    /** Answers all the lookups, or none. */
    private CompletableFuture<Boolean> answer(List<Lookup<K, V>> lookups, Caller caller) {
        List<Lookup<K, V>> twins = Lookup.twins(lookups, Tolerance.STALE);
        twins.forEach(levels.shared::unlock);
        return levels.readL2(levels.readL1(twins, caller), caller, Locking.NONE).thenApply(read -> {
            if (!Lookup.unanswered(twins).isEmpty()) {
                return false;
            }
            Lookup.answerAs(lookups, twins);
            meters.staleAnswers.increment(twins.size());
            caller.watch().accept(levels.cache);
            return true;
        });
    }
}
