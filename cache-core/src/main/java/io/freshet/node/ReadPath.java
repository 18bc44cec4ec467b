package io.freshet.node;

import io.freshet.Read;
import io.freshet.Source;
import io.freshet.node.SharedTier.Locking;
import io.freshet.runtime.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The order in which a read that is no plain hit tries one cache's levels, filter and loader. Thread-safe. */
final class ReadPath<K, V> {
    /** A read that also locks saves a miss one round trip, and costs a hit a small part of one. */
    private static final int HITS_BEFORE_PLAIN_READS = 8;

    /** From a hint. After that the log is probably standing still. */
    private static final long ROUND_PATIENCE = Duration.ofMillis(25).toNanos();

    private final Levels<K, V> levels;
    private final Loads<K, V> loads;
    private final Background<K, V> background;
    private final Upkeep<K, V> upkeep;
    private final StaleAnswers<K, V> stale;
    private final @Nullable Audits<K, V> audits;
    private final boolean audited;
    private final boolean refreshes;
    private final CacheMeters meters;
    private final Tapped tapped;
    private final PendingWrites pending;
    private final Clock clock;

    /** In Redis. Only a guess is made from it, so updates may be lost. */
    private int hitsInARow;

    ReadPath(
            Levels<K, V> levels,
            @Nullable Audits<K, V> audits,
            CacheSettings settings,
            CacheMeters meters,
            NodeParts node) {
        this.audits = audits;
        this.audited = settings.audit();
        this.levels = levels;
        this.loads = new Loads<>(levels, meters, node);
        this.background = new Background<>(levels.cache, loads, settings, meters, node);
        this.upkeep = new Upkeep<>(levels, loads, meters, node);
        this.stale = new StaleAnswers<>(levels, settings, meters, node);
        this.refreshes = settings.refreshAhead() > 0 || !settings.serveExpired().isZero();
        this.meters = meters;
        this.pending = node.pending();
        this.clock = node.clock();
        this.tapped = node.settings().tapped();
    }

    /** Answers what the levels can. */
    CompletableFuture<Void> find(List<Lookup<K, V>> lookups, Caller caller) {
        AuditTrail audit = caller.audit();
        if (audit != null) {
            audit.usesCopies();
        }
        return levels.readL2(readL1(lookups, null, caller), caller, Locking.NONE)
                .thenRun(() -> {
                    upkeep.tend(lookups, null, caller);
                    account(lookups, caller);
                });
    }

    /** Answers every lookup, or fails. */
    CompletableFuture<Void> resolve(
            List<Lookup<K, V>> lookups, Loader<K, V> loader, @Nullable Absences<K, V> absences, Caller caller) {
        if (caller.audit() != null) {
            return reload(lookups, loader, caller);
        }
        Loader<K, V> refresher = refreshes && caller.canDetachLoads() ? background.carry(loader) : null;
        Loader<K, V> prepared = background.prepare(loader, caller);
        if (refresher != null) {
            lookups.forEach(lookup -> lookup.tolerance = Tolerance.EXPIRED);
        }
        List<Lookup<K, V>> remote = filter(readL1(lookups, loader, caller), absences, caller);

        Locking locking =
                hitsInARow < HITS_BEFORE_PLAIN_READS && caller.canShareLoads() ? Locking.MISSING : Locking.NONE;
        return afterHintedRounds(remote, caller, () -> levels.readL2(remote, caller, locking))
                .thenCompose(read -> {
                    for (Lookup<K, V> lookup : remote) {
                        if (lookup.answer() != null) {
                            levels.shared.unlock(lookup);
                        }
                    }
                    List<Lookup<K, V>> missing = Lookup.unanswered(lookups);
                    if (!remote.isEmpty()) {
                        hitsInARow = missing.isEmpty() ? Math.min(hitsInARow + 1, HITS_BEFORE_PLAIN_READS) : 0;
                    }
                    return missing.isEmpty()
                            ? CompletableFuture.allOf()
                            : stale.around(missing, caller, () -> background.load(missing, prepared, caller));
                })
                .thenRun(() -> {
                    upkeep.tend(lookups, refresher, caller);
                    account(lookups, caller);
                });
    }

    /** What is loaded between a hint and its round cannot be shared, so each node would load a hot key for itself. */
    private CompletableFuture<?> afterHintedRounds(
            List<Lookup<K, V>> lookups, Caller caller, Supplier<CompletableFuture<?>> read) {
        List<CompletableFuture<?>> rounds = new ArrayList<>(0);
        long deadline = Clock.NEVER;
        for (Lookup<K, V> lookup : lookups) {
            PendingWrites.Hint hint = pending.lastHint(levels.cache, lookup.text);
            if (hint != null) {
                rounds.add(hint.released());
                deadline = Math.max(deadline, hint.cameAt() + ROUND_PATIENCE);
            }
        }
        long left = rounds.isEmpty() || !caller.canShareLoads() ? 0 : deadline - clock.nanos();
        return left <= 0
                ? read.get()
                : caller.pace()
                        .until(CompletableFuture.allOf(rounds.toArray(CompletableFuture<?>[]::new)), left)
                        .thenCompose(came -> read.get());
    }

    /** Lends the loader, if there is one, to the audit of a picked copy. Returns the lookups that are left. */
    private List<Lookup<K, V>> readL1(List<Lookup<K, V>> lookups, @Nullable Loader<K, V> loader, Caller caller) {
        List<Lookup<K, V>> left = levels.readL1(cacheable(lookups, caller), caller);
        if (audits != null) {
            audits.offer(lookups, loader == null ? null : () -> background.carry(loader), caller);
        }
        return left;
    }

    /** A writing transaction may have inserted the row, and not announced it yet. */
    private List<Lookup<K, V>> filter(List<Lookup<K, V>> lookups, @Nullable Absences<K, V> absences, Caller caller) {
        if (absences == null || !caller.readsOnlyCommitted()) {
            return lookups;
        }
        lookups.forEach(lookup -> absences.filter().answer(lookup, absences.fill(), caller));
        return Lookup.unanswered(lookups);
    }

    /** Loads whatever the levels hold. */
    CompletableFuture<Void> reload(List<Lookup<K, V>> lookups, Loader<K, V> loader, Caller caller) {
        LoadFrame outer = caller.outerLoad();
        if (outer != null && outer.audit != null) {
            List<String> keys = lookups.stream().map(lookup -> lookup.text).toList();
            // Throws for a cycle.
            keys.forEach(key -> outer.isLoading(levels.cache, key));
            outer.audit.loads(levels.cache, audited, keys);
        }
        return loads.loadAlone(lookups, loader, caller).thenRun(() -> account(lookups, caller));
    }

    /** A transaction sees its own puts, and nothing cached under the keys that it has invalidated. */
    private List<Lookup<K, V>> cacheable(List<Lookup<K, V>> lookups, Caller caller) {
        Transaction transaction = caller.transaction();
        if (transaction == null || transaction.readsOnlyCommitted()) {
            return lookups;
        }
        List<Lookup<K, V>> cacheable = new ArrayList<>();
        for (Lookup<K, V> lookup : lookups) {
            Put<?> put = transaction.put(levels.cache, lookup.text);
            Copy<V> copy = put == null ? null : put.copyIn(levels);
            if (copy != null && !caller.hasInvalidatedAny(copy.tags)) {
                lookup.offer(levels.values.of(copy), Source.L1, copy.loadedAsOf, copy.tags.texts);
                lookup.restsOnPut = true;
            }
            if (!transaction.hasInvalidated(levels.cache, lookup.text)) {
                cacheable.add(lookup);
            }
        }
        return cacheable;
    }

    private void account(List<Lookup<K, V>> lookups, Caller caller) {
        if (caller.audit() != null) {
            return;
        }
        LoadFrame outer = caller.outerLoad();
        for (Lookup<K, V> lookup : lookups) {
            Read<V> read = lookup.answer();
            if (read != null) {
                meters.read(read.source());
                if (outer != null) {
                    lookup.passOnTo(outer, tapped.dependencyTags(levels.cache, lookup.text));
                }
            }
        }
    }
}
