package io.freshet.node;

import io.freshet.runtime.Clock;

/**
 * Issues stamps and demands, the two halves of every decision about a copy.
 *
 * <p>Thread-safe, by the order of its reads. Freshness comes first, so the invalidations that it vouches for are seen.
 * Pending writes come before invalidations, because a write is noted before it stops pending. The clock comes last,
 * so a write that stopped pending by age, or a pause anywhere, is covered by the bound.
 */
final class Guard {

    private final Progress progress;
    private final PendingWrites pending;
    private final Puts puts;
    private final Membership membership;
    private final Clock clock;
    private final long maxStaleness;
    private final Likeness likeness;

    Guard(
            Progress progress,
            PendingWrites pending,
            Puts puts,
            Membership membership,
            Clock clock,
            NodeSettings settings) {
        this.progress = progress;
        this.pending = pending;
        this.puts = puts;
        this.membership = membership;
        this.clock = clock;
        this.maxStaleness = settings.timing().maxStaleness().toNanos();
        this.likeness = settings.tapped().likeness();
    }

    Stamp stamp() {
        LogView view = progress.view();
        long applied = view.applied();
        long now = clock.nanos();
        return new Stamp(view, applied, now, Math.min(now, progress.applyingSince()));
    }

    /** The floor is a time before which the reader must see every write, whatever the bound allows. */
    Demand demand(String cache, String key, long floor) {
        long freshAsOf = progress.freshAsOf();
        long pendingUntil = pending.until(cache, key);
        LogView view = progress.view();
        String implied = likeness.impliedTag(cache, key);
        long lastInvalidated = Math.max(
                view.lastInvalidated(cache, key), implied == null ? 0 : view.lastInvalidated(Tags.CACHE, implied));
        long now = clock.nanos();
        // A commit still under way is concurrent with this reader: any load that begins after it arrived will do.
        return new Demand(view, lastInvalidated, Math.min(pendingUntil, now), freshAsOf, notBefore(now, floor), now);
    }

    /** A reader must see every write before this time. It can go back, when a lapsed membership is renewed. */
    long notBefore(long now, long floor) {
        return Math.max(Math.max(bound(now), floor), membership.awaitedSince(now));
    }

    /** No reader from now on is served a copy that misses a write before this time. */
    long bound(long now) {
        return now - maxStaleness;
    }

    /** Whether no tag of a copy was invalidated since its stamp. The tokens cover any that is from now on. */
    boolean admits(Tags tags, Stamp stamp) {
        return tags.isEmpty()
                || (tags.texts.stream().allMatch(tag -> admits(Tags.CACHE, tag, stamp))
                        && tags.implied.stream().allMatch(tag -> admits(Tags.CACHE, tag, stamp)));
    }

    /**
     * The same for a reader, who learns the tags only after its arrival. An own write to one may have stopped pending by
     * age since then, so the bound must hold now too.
     *
     * @param currentAsOf the copy reflects every write before this, if its tags pass
     */
    boolean admitsLate(Tags tags, Stamp stamp, long currentAsOf) {
        return tags.isEmpty() || (admits(tags, stamp) && currentAsOf > bound(clock.nanos()));
    }

    /**
     * Whether a copy may enter L1 now. The caller makes this atomic with the entry. A load that began after the node's
     * own write had finished, or after it foresaw another's, reflects that write although its round comes later.
     */
    boolean admits(String cache, String key, Stamp stamp) {
        return stamp.started > pending.until(cache, key)
                && stamp.view == progress.view()
                && (stamp.asOf >= stamp.view.lastInvalidated(cache, key) || puts.isUnwrittenSince(cache, key, stamp));
    }
}
