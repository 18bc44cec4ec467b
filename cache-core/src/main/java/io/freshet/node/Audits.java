package io.freshet.node;

import static java.util.Objects.requireNonNull;

import io.freshet.node.Suspects.Suspect;
import io.freshet.runtime.Futures;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares the picked copies of one cache with what their readers' loaders return now.
 *
 * <p>A copy that differs is a suspect. It is a finding if this node still serves the very same copy when it is fresh
 * as of a whole bound after that reload, and a second reload then agrees with the first. Every kind of invalidation
 * evicts a copy or ends one of its tags, so nothing here asks the log.
 *
 * <p>Thread-safe. A node runs one audit at a time, on the auditor's worker, and no reader waits for it.
 */
final class Audits<K, V> {

    private static final Logger LOG = LoggerFactory.getLogger(Audits.class);

    private final String cache;
    private final Values<V> values;
    private final LocalTier<K, V> local;
    private final AuditMeters meters;
    private final Auditor auditor;
    private final NodeParts node;

    Audits(Levels<K, V> levels, LocalTier<K, V> local, AuditMeters meters, Auditor auditor, NodeParts node) {
        this.cache = levels.cache;
        this.values = levels.values;
        this.local = local;
        this.meters = meters;
        this.auditor = auditor;
        this.node = node;
    }

    /**
     * Call on the reader's thread, once L1 has answered. Later reads of the picked copies take the short way again.
     *
     * @param lender yields the reader's loader for another thread; null if it has none to give
     */
    void offer(List<Lookup<K, V>> lookups, @Nullable Supplier<Loader<K, V>> lender, Caller caller) {
        for (Lookup<K, V> lookup : lookups) {
            Copy<V> copy = lookup.due;
            Pick pick = copy == null ? Pick.NONE : copy.takePick();
            if (copy == null || pick == Pick.NONE || lender == null || !mayLend(caller, lookup.text, copy)) {
                continue;
            }
            Suspect suspect = auditor.suspects.of(copy);
            if ((suspect == null || suspect.isPastGrace(node.progress().freshAsOf())) && auditor.turns.take(pick)) {
                new Audit(lookup, copy, suspect).start(lender, caller);
            }
        }
    }

    /** A loader may hold on to its reader's snapshot, which must then be no older than the copy. */
    private boolean mayLend(Caller caller, String key, Copy<V> copy) {
        Stamp start = caller.start();
        return caller.canDetachLoads()
                && auditor.mayAudit()
                && (start == null
                        || (node.guard().admits(cache, key, start)
                                && node.guard().admits(copy.tags, start)));
    }

    boolean isServed(String key, Copy<?> copy) {
        return copy.equals(local.peek(key)) && copy.tags.areLive();
    }

    void dismiss(Suspect suspect, AuditOutcome outcome) {
        if (auditor.suspects.remove(suspect)) {
            meters.count(outcome);
        }
    }

    /** One reload, and what follows from it. */
    private final class Audit {
        private final K given;
        private final String key;
        private final Copy<V> copy;
        /** Null for the first reload. */
        private final @Nullable Suspect suspect;

        private final AuditTrail trail = new AuditTrail();

        Audit(Lookup<K, V> lookup, Copy<V> copy, @Nullable Suspect suspect) {
            this.given = lookup.given;
            this.key = lookup.text;
            this.copy = copy;
            this.suspect = suspect;
        }

        void start(Supplier<Loader<K, V>> lender, Caller caller) {
            var unused = Futures.attempt(() -> {
                        Loader<K, V> loader = lender.get();
                        return CompletableFuture.allOf()
                                .thenComposeAsync(
                                        now -> node.loadCap().runIfSpare(() -> reload(loader, caller)), auditor.worker);
                    })
                    // A loader's future may end on an event loop.
                    .thenAcceptAsync(this::judge, auditor.worker)
                    .whenComplete((done, failure) -> {
                        auditor.turns.end(trail.loads());
                        if (failure != null) {
                            LOG.debug("An audit of the cache {} failed", cache, failure);
                            end(trail.isAllReloaded() ? AuditOutcome.FAILED : AuditOutcome.SKIPPED);
                        }
                    });
        }

        private CompletableFuture<Fill<V>> reload(Loader<K, V> loader, Caller caller) {
            LoadFrame frame = new LoadFrame(
                    node.callers().detached(caller, true),
                    cache,
                    Set.of(key),
                    node.clock().nanos(),
                    trail);
            return auditor.turns
                    .await(node.callers().runLoad(frame, () -> loader.load(Set.of(given), frame)))
                    .thenApply(fills -> requireNonNull(fills.get(given)));
        }

        private void judge(Optional<Fill<V>> reloaded) {
            Fill<V> fill = reloaded.orElse(null);
            // A result that is not to be cached may be a fallback. But that a row is gone must not go unnoticed.
            if (fill == null || !trail.isAllReloaded() || !(fill.keep() || fill.absent())) {
                end(AuditOutcome.SKIPPED);
                return;
            }
            byte[] bytes = values.bytesOf(fill.value());
            boolean same = values.areSame(bytes, values.bytesOf(values.of(copy)));
            if (suspect != null) {
                confirm(suspect, !same && values.areSame(bytes, suspect.reloaded));
            } else if (same) {
                copy.restsOnPut = false;
                end(AuditOutcome.SAME);
            } else {
                long graceEndsAt = node.clock().nanos()
                        + node.settings().timing().maxStaleness().toNanos();
                auditor.suspects
                        .add(
                                new Suspect(Audits.this, key, copy, bytes, graceEndsAt),
                                node.progress().freshAsOf())
                        .forEach(leftOut -> leftOut.audits.meters.count(AuditOutcome.SKIPPED));
            }
        }

        private void confirm(Suspect first, boolean steady) {
            if (!isServed(key, copy)) {
                end(AuditOutcome.OVERTAKEN);
            } else if (!steady) {
                end(AuditOutcome.UNSTEADY);
            } else if (auditor.suspects.remove(first)) {
                if (!copy.restsOnPut) {
                    auditor.findings.add(cache, key);
                }
                meters.count(copy.restsOnPut ? AuditOutcome.PUT : AuditOutcome.OUTDATED);
                repair();
            }
        }

        /** The parts go too, or the value might be rebuilt from the one that is outdated. */
        private void repair() {
            Writer writer = node.writer();
            Invalidations invalidations = writer.newInvalidations();
            invalidations.add(Invalidation.of(cache, key));
            trail.parts().forEach(invalidations::add);
            var unused = writer.commitElsewhere(invalidations, writer.newWriteId(), null)
                    .whenComplete((write, failure) -> {
                        if (failure != null) {
                            // The entry comes back from Redis, and is found again.
                            LOG.debug("An entry of the cache {} could not be repaired", cache, failure);
                        }
                    });
        }

        private void end(AuditOutcome outcome) {
            if (suspect == null) {
                meters.count(outcome);
            } else {
                dismiss(suspect, outcome);
            }
        }
    }
}
