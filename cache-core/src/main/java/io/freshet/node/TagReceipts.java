package io.freshet.node;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.freshet.runtime.Clock;
import io.freshet.runtime.Pace;
import io.freshet.shared.Content;
import io.freshet.shared.Entry;
import io.freshet.shared.SharedEntries;
import io.freshet.shared.SharedEntries.Found;
import io.freshet.shared.Shelf;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Lets a node use tagged entries that are older than its knowledge of the log. Thread-safe.
 *
 * <p>A receipt is an empty entry under a tag, as a key of {@link Tags#CACHE}. The sweeper deletes it like any other
 * when the tag is invalidated. So one that is there shows that the tag was not, from its {@code asOf} through its
 * bucket's mark. One that is lost only costs misses.
 */
final class TagReceipts {
    /** An entry with more tags costs less to load again than to vouch for. */
    private static final int MAX_TAGS = 1000;

    /** Redis may lose a receipt, and nothing tells the node. */
    private static final long RENEW_NANOS = Duration.ofMinutes(1).toNanos();

    private final SharedEntries shared;
    private final Clock clock;

    TagReceipts(NodeParts node) {
        this.shared = node.shared();
        this.clock = node.clock();
    }

    private static Shelf shelf(LogView view) {
        return new Shelf(view.logId, Tags.CACHE, 0, 0);
    }

    /** For a copy that is good as of the stamp, and whose entry may last this long. */
    void write(Tags tags, Stamp asOf, long lifeMillis) {
        if (tags.isEmpty() || !canVouchFor(tags.texts)) {
            return;
        }
        long now = clock.nanos();
        long ttlMillis = 2 * lifeMillis;
        tags.forEach((tag, token) -> {
            if (now >= token.receiptRenewal || now + MILLISECONDS.toNanos(lifeMillis) > token.receiptExpiry) {
                token.receiptRenewal = now + RENEW_NANOS;
                token.receiptExpiry = now + MILLISECONDS.toNanos(ttlMillis);
                Entry receipt = new Entry(asOf.asOf, 0, ttlMillis, ttlMillis, List.of(), Content.NONE);
                shared.keep(shelf(asOf.view), tag, receipt, asOf.view.lastNamed(Tags.CACHE, tag));
            }
        });
    }

    /** Asks Redis once more only for entries whose tags the node cannot judge by itself. */
    CompletableFuture<?> vouch(List<? extends Lookup<?, ?>> lookups, LogView view, Pace pace) {
        Set<String> doubted = new HashSet<>();
        for (Lookup<?, ?> lookup : lookups) {
            if (lookup.sighting != null && isInDoubt(lookup.sighting.entry(), view)) {
                doubted.addAll(lookup.sighting.entry().tags());
            }
        }
        if (doubted.isEmpty()) {
            return CompletableFuture.allOf();
        }
        return shared.read(shelf(view), List.copyOf(doubted), null, pace).thenAccept(receipts -> {
            for (Lookup<?, ?> lookup : lookups) {
                Sighting seen = lookup.sighting;
                if (seen != null) {
                    lookup.sighting = new Sighting(seen.entry(), seen.sweptAsOf(), tagsAsOf(seen.entry(), receipts));
                }
            }
        });
    }

    private static boolean canVouchFor(Collection<String> tags) {
        return tags.size() <= MAX_TAGS && tags.stream().noneMatch(Tapped::isDependency);
    }

    private static boolean isInDoubt(Entry entry, LogView view) {
        return !entry.tags().isEmpty()
                && canVouchFor(entry.tags())
                && entry.tags().stream().anyMatch(tag -> entry.asOf() < view.lastInvalidated(Tags.CACHE, tag))
                && entry.tags().stream().allMatch(tag -> entry.asOf() >= view.lastNamed(Tags.CACHE, tag));
    }

    private static long tagsAsOf(Entry entry, Map<String, Found> receipts) {
        long least = Long.MAX_VALUE;
        for (String tag : entry.tags()) {
            Found found = receipts.get(tag);
            Entry receipt = found == null ? null : found.entry();
            if (found == null || receipt == null || receipt.asOf() > entry.asOf()) {
                return entry.asOf();
            }
            least = Math.min(least, found.sweptAsOf());
        }
        return Math.max(entry.asOf(), least);
    }
}
