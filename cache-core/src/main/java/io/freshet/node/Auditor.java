package io.freshet.node;

import io.freshet.node.Suspects.Suspect;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Scheduler;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a node's copies are audited. It has no loader, so it only picks them, and their next reader starts
 * the audit in {@link Audits}.
 *
 * <p>Thread-safe. Only its loop picks, and that starts with the first audited cache.
 */
final class Auditor implements AutoCloseable {

    /** A pick costs one read the long way, whether or not it gets a turn. */
    private static final int MAX_PICKS_AT_ONCE = 1024;

    final AuditTurns turns;
    final Suspects suspects = new Suspects();
    final Findings findings;
    final Executor worker;

    private final NodeParts node;
    private final LocalTiers tiers;
    private final MeterRegistry registry;
    private final long interval;
    private final List<AuditSampler<?, ?>> samplers = new CopyOnWriteArrayList<>();
    private Scheduler.@Nullable Loop loop;
    private volatile boolean closed;

    private long nextFavourAt;
    private int lastFavoured;
    private int lastSampled;
    private int picksAtOnce = 1;
    private long ordinaryTurns = -1;

    Auditor(NodeParts node, LocalTiers tiers, MeterRegistry registry) {
        this.node = node;
        this.tiers = tiers;
        this.registry = registry;
        this.interval = node.settings().loads().auditInterval().toNanos();
        this.turns = new AuditTurns(node.clock(), node.settings().loads());
        this.findings = new Findings(node.clock());
        this.worker = node.scheduler().workers("audit-loader", 1);
    }

    /** Starts auditing one opening of a cache. */
    synchronized <K, V> Audits<K, V> watch(Levels<K, V> levels, LocalTier<K, V> local) {
        AuditSampler<K, V> sampler = new AuditSampler<>(local);
        tiers.add(levels.cache, sampler);
        samplers.add(sampler);
        if (loop == null && !closed) {
            loop = node.scheduler().repeat("auditor", this::step);
        }
        return new Audits<>(levels, local, new AuditMeters(registry, levels.cache), this, node);
    }

    /** A degraded node has the database busy enough, and could prove nothing. */
    boolean mayAudit() {
        return !closed
                && node.progress().freshAsOf()
                        > node.guard().notBefore(node.clock().nanos(), Clock.NEVER);
    }

    private Duration step() {
        turns.giveUpIfOverdue();
        boolean recalled = reviewSuspects();
        if (recalled || !mayAudit() || favour()) {
            return Duration.ofNanos(interval);
        }
        long untilDue = turns.untilDue();
        if (untilDue > 0) {
            return Duration.ofNanos(Math.min(untilDue, interval));
        }
        sample();
        return Duration.ofNanos(interval);
    }

    /** Returns whether one was picked for the first time, and so should have the next turn. */
    private boolean reviewSuspects() {
        boolean recalled = false;
        for (Suspect suspect : suspects.all()) {
            if (!suspect.audits.isServed(suspect.key, suspect.copy)) {
                suspect.audits.dismiss(suspect, AuditOutcome.OVERTAKEN);
            } else if (suspect.isPastGrace(node.progress().freshAsOf())) {
                suspect.copy.pick(Pick.FAVOURED);
                recalled |= !suspect.recalled;
                suspect.recalled = true;
            }
        }
        return recalled;
    }

    /** Offers every other turn to a key that was lately invalidated. */
    private boolean favour() {
        long now = node.clock().nanos();
        if (now < nextFavourAt) {
            return false;
        }
        nextFavourAt = now + 2 * interval;
        for (int left = samplers.size(); left > 0; left--) {
            lastFavoured = (lastFavoured + 1) % samplers.size();
            if (samplers.get(lastFavoured).pickLatelyInvalidated()) {
                return true;
            }
        }
        return false;
    }

    /** Which copies are in use shows only when they are read, so it picks more while turns go unused. */
    private void sample() {
        long taken = turns.ordinaryTurns();
        picksAtOnce =
                taken == ordinaryTurns ? Math.min(2 * picksAtOnce, MAX_PICKS_AT_ONCE) : Math.max(picksAtOnce / 2, 1);
        ordinaryTurns = taken;
        int share = Math.max(picksAtOnce / samplers.size(), 1);
        int picked = 0;
        for (int left = samplers.size(); left > 0 && picked < picksAtOnce; left--) {
            lastSampled = (lastSampled + 1) % samplers.size();
            picked += samplers.get(lastSampled).pickNext(share);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (loop != null) {
            loop.close();
        }
    }
}
