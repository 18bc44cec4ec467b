package io.freshet.node;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.Version;
import io.freshet.log.CacheNames;
import io.freshet.log.Clears;
import io.freshet.log.OutboxRow;
import io.freshet.log.Round;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Pace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Applies rounds, foresees the rows that none has brought yet, and proves from probes how fresh the node is.
 *
 * <p>Changes are made under one lock; reads take none. Each change goes in the order that readers rely on: note the
 * invalidations, so that nothing outdated enters L1 or stays as a put; evict what is there; advance {@code applied}; and only then end
 * pending writes and advance {@code freshAsOf}.
 */
final class Progress {

    /** More rounds than pass within any useful lag. */
    private static final int MAX_PROBES = 4096;

    /** The last of the probes that read the same counter, and when the first of them was sent. */
    private record Probe(long claimed, long sentAt, long since) {}

    private final LocalTiers tiers;
    private final KeyFilters filters;
    private final PendingWrites pending;
    private final Puts puts;
    private final Clock clock;
    private final Function<String, CacheSettings> settings;
    private final Tapped tapped;
    private final Lock lock = new ReentrantLock();
    private final Pace blocking;
    private final boolean streamed;
    private final int slotBits;
    private final Deque<Probe> unproven = new ArrayDeque<>();

    private StreamProgress stream;

    /** When L1 last lost keys to a write that this node did not make. */
    private long lastForeign = Clock.NEVER;

    private volatile LogView view = new LogView(LogView.NO_LOG, 1);
    private volatile CompletableFuture<Boolean> advanced = new CompletableFuture<>();
    private volatile long freshAsOf = Clock.NEVER;
    private volatile long freshButForStreamAsOf = Clock.NEVER;
    private volatile long gaps;
    private volatile long applyingSince = Long.MAX_VALUE;

    Progress(
            LocalTiers tiers,
            KeyFilters filters,
            PendingWrites pending,
            Puts puts,
            Clock clock,
            Pace blocking,
            NodeSettings settings,
            int slotBits) {
        this.blocking = blocking;
        this.slotBits = slotBits;
        this.streamed = !settings.tapped().streamed().isEmpty();
        this.puts = puts;
        this.clock = clock;
        this.settings = settings.caches();
        this.tapped = settings.tapped();
        this.stream = new StreamProgress(LogView.NO_LOG, tapped.streamed());
        this.tiers = tiers;
        this.filters = filters;
        this.pending = pending;
    }

    LogView view() {
        return view;
    }

    /** Every write committed before this time has been applied. */
    long freshAsOf() {
        return freshAsOf;
    }

    /** The same, leaving aside the writes that only the change log tells of. */
    long freshButForStreamAsOf() {
        return freshButForStreamAsOf;
    }

    /** When the round that is being applied began to be, or later than any time if none is. */
    long applyingSince() {
        return applyingSince;
    }

    /** Gaps after the first round of a log. */
    long gaps() {
        return gaps;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock.
    void apply(Round sent) {
        Round round = new Round(
                sent.logId(),
                sent.version(),
                sent.previous(),
                sent.complete(),
                sent.clears(),
                withOtherSpellings(sent.rows()));
        lock.lock();
        try {
            long before = view.applied();
            if (round.logId() != view.logId || round.version() <= before) {
                return;
            }
            applyingSince = clock.nanos();
            boolean gap = view.isGap(round);
            view.note(round);
            round.rows().forEach(filters::learn);
            boolean all = gap || round.clears().floor() > before;
            if (all) {
                puts.noteGap();
            }
            Map<Boolean, List<OutboxRow>> byOwn =
                    round.rows().stream().collect(Collectors.partitioningBy(row -> pending.isSurelyOwn(row.writeId())));
            List<OutboxRow> own = requireNonNull(byOwn.get(true));
            List<OutboxRow> foreign = requireNonNull(byOwn.get(false));
            foreign.forEach(puts::noteForeign);
            // An own write evicted when it was held, and whatever came in since is newer than it. But that may have
            // been
            // built from a copy that an earlier write had outdated, if such a write has arrived only since then.
            boolean anyForeign = foreign.stream().anyMatch(row -> !row.cache().equals(CacheNames.STREAM));
            List<OutboxRow> overtaken = own.stream()
                    .filter(row -> anyForeign || !pending.finishedAfter(row.writeId(), lastForeign))
                    .toList();
            overtaken.forEach(puts::noteOvertaken);
            Set<String> onlyOwnClears = cleared(own);
            onlyOwnClears.removeAll(cleared(foreign));
            onlyOwnClears.removeAll(cleared(overtaken));
            tiers.dropIf(cache -> all || (round.clears().of(cache) > before && !onlyOwnClears.contains(cache)));
            evict(foreign);
            evict(overtaken);
            lastForeign = anyForeign ? clock.nanos() : lastForeign;
            view.advance(round);
            round.rows().forEach(stream::note);
            applyingSince = Long.MAX_VALUE;
            round.rows().forEach(row -> pending.arrived(row.writeId()));
            own.forEach(row -> puts.arrived(row.writeId()));
            if (gap && before > 0) {
                gaps++;
            }
            prove();
        } finally {
            lock.unlock();
        }
    }

    private static Set<String> cleared(List<OutboxRow> rows) {
        return rows.stream()
                .filter(row -> row.keys() == null)
                .map(OutboxRow::cache)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /**
     * Takes rows that were still in the outbox. They count as invalidated at a version that is sure to cover them, which
     * the node has yet to reach. Until it does, it uses only those copies of their keys that it has loaded since now.
     *
     * @param all whether there were more, so that every cache counts as cleared
     */
    void foresee(Version covering, List<OutboxRow> waiting, boolean all) {
        List<OutboxRow> rows = withOtherSpellings(waiting);
        Set<String> cleared = cleared(rows);
        lock.lock();
        try {
            if (covering.logId() != view.logId) {
                return;
            }
            applyingSince = clock.nanos();
            // A round that came meanwhile may have left a provisional clear waiting.
            long version = Math.max(covering.number(), view.applied() + 1);
            view.note(rows, all ? Clears.ofAll(version) : Clears.NONE.with(cleared, version), version);
            if (all) {
                puts.noteGap();
            }
            rows.forEach(filters::learn);
            rows.forEach(puts::noteForeign);
            tiers.dropIf(cache -> all || cleared.contains(cache));
            evict(rows);
            applyingSince = Long.MAX_VALUE;
            lastForeign = rows.isEmpty() ? lastForeign : clock.nanos();
        } finally {
            lock.unlock();
        }
    }

    /** Every write in the outbox before this time has been applied or foreseen, unless the log has changed since. */
    @SuppressWarnings({"NonAtomicVolatileUpdate", "ReferenceEquality"}) // Written under the lock.
    void foreseenAsOf(LogView of, long time) {
        lock.lock();
        try {
            if (of == view) {
                freshButForStreamAsOf = Math.max(freshButForStreamAsOf, time);
                // The change log's marks follow the counter, which stands still.
                freshAsOf = streamed ? freshAsOf : Math.max(freshAsOf, time);
                signal();
            }
        } finally {
            lock.unlock();
        }
    }

    /** When the first probe was sent that no round has answered, or later than any time if there is none. */
    long unansweredSince() {
        lock.lock();
        try {
            for (Probe probe : unproven) {
                if (probe.claimed() >= view.applied()) {
                    return probe.since();
                }
            }
            return Long.MAX_VALUE;
        } finally {
            lock.unlock();
        }
    }

    private void evict(List<OutboxRow> rows) {
        rows.forEach(row -> tiers.evict(row.cache(), requireNonNullElse(row.keys(), List.of())));
    }

    /** Takes no lock. */
    List<OutboxRow> withOtherSpellings(List<OutboxRow> sent) {
        List<OutboxRow> rows = new ArrayList<>(sent);
        rows.replaceAll(row -> row.keys() == null
                ? row
                : new OutboxRow(
                        row.writeId(), row.cache(), settings.apply(row.cache()).withNormalSpellings(row.keys())));
        List<String> implied = tapped.tagsInvalidatedBy(rows);
        if (!implied.isEmpty()) {
            rows.add(new OutboxRow(0, Tags.CACHE, implied));
        }
        return rows;
    }

    /** Takes a valid probe's reading of the counter. Probes must come in the order in which they were sent. */
    void probed(long logId, long claimed, long sentAt) {
        lock.lock();
        try {
            if (logId != view.logId) {
                view = new LogView(logId, slotBits);
                stream = new StreamProgress(logId, tapped.streamed());
                unproven.clear();
                puts.noteGap();
                tiers.dropIf(cache -> true);
            }
            long since = sentAt;
            if (!unproven.isEmpty() && unproven.getLast().claimed() == claimed) {
                since = unproven.removeLast().since();
            } else if (unproven.size() == MAX_PROBES) {
                unproven.removeFirst();
            }
            unproven.addLast(new Probe(claimed, sentAt, since));
            prove();
        } finally {
            lock.unlock();
        }
    }

    /** A round past the probed counter took its snapshot after the probe was sent. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock.
    private void prove() {
        for (Iterator<Probe> latestFirst = unproven.descendingIterator(); latestFirst.hasNext(); ) {
            Probe probe = latestFirst.next();
            if (view.complete() > probe.claimed()) {
                freshButForStreamAsOf = Math.max(freshButForStreamAsOf, probe.sentAt());
                break;
            }
        }
        while (!unproven.isEmpty()
                && view.complete() > unproven.getFirst().claimed()
                && stream.covers(unproven.getFirst().claimed())) {
            freshAsOf = Math.max(freshAsOf, unproven.removeFirst().sentAt());
        }
        signal();
    }

    private void signal() {
        CompletableFuture<Boolean> awaited = advanced;
        advanced = new CompletableFuture<>();
        awaited.complete(true);
    }

    boolean hasApplied(Version version) {
        LogView current = view;
        return current.logId == version.logId() && current.applied() >= version.number();
    }

    /** Waits for a condition that a round or a probe may bring about, and returns whether it holds. */
    boolean await(BooleanSupplier condition, long limitNanos) {
        long began = clock.nanos();
        for (CompletableFuture<Boolean> next = advanced; !condition.getAsBoolean(); next = advanced) {
            long left = limitNanos - (clock.nanos() - began);
            if (left <= 0 || !blocking.await(next, left)) {
                return condition.getAsBoolean();
            }
        }
        return true;
    }
}
