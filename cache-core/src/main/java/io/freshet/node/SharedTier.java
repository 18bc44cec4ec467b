package io.freshet.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.runtime.Clock;
import io.freshet.shared.Content;
import io.freshet.shared.Entry;
import io.freshet.shared.LockRequest;
import io.freshet.shared.SharedEntries.Found;
import io.freshet.shared.Shelf;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** What one opening of a cache asks of Redis. It judges no entry. Thread-safe. */
final class SharedTier {
    /** Which keys a read locks. */
    enum Locking {
        NONE,
        MISSING,
        ALL
    }

    /** How far past the applied version the round of a write that has just committed is likely to be. */
    private static final int OWN_ROUND_AHEAD = 3;

    final long fingerprint;

    private final String cache;
    private final long lingerMillis;
    private final long leaseMillis;
    private final TagReceipts receipts;
    private final NodeParts node;

    SharedTier(String cache, String shape, CacheSettings settings, NodeParts node) {
        this.cache = cache;
        this.fingerprint = UUID.nameUUIDFromBytes((node.settings().application() + '\n' + shape).getBytes(UTF_8))
                .getLeastSignificantBits();
        this.lingerMillis = settings.linger().toMillis();
        this.leaseMillis = node.settings().loads().lockTime().toMillis();
        this.receipts = new TagReceipts(node);
        this.node = node;
    }

    private Shelf shelf(LogView view) {
        return new Shelf(view.logId, cache, fingerprint, lingerMillis);
    }

    /** Tells each lookup about its lock, and what Redis has for this opening. */
    CompletableFuture<?> read(List<? extends Lookup<?, ?>> lookups, Stamp asked, Caller caller, Locking locking) {
        Shelf shelf = shelf(asked.view);
        List<String> keys = new ArrayList<>(lookups.size());
        lookups.forEach(lookup -> keys.add(lookup.text));
        LockRequest locks = locking == Locking.NONE || leaseMillis == 0 ? null : request(keys, asked, caller, locking);
        return node.shared().read(shelf, keys, locks, caller.pace()).thenCompose(answers -> {
            for (Lookup<?, ?> lookup : lookups) {
                Found found = answers.get(lookup.text);
                if (found != null && leaseMillis > 0) {
                    lookup.lock.saw(found.lock(), shelf, asked);
                }
                Entry entry = found == null ? null : found.entry();
                lookup.sighting = found != null && entry != null && entry.fingerprint() == fingerprint
                        ? new Sighting(entry, found.sweptAsOf(), entry.asOf())
                        : null;
            }
            return receipts.vouch(lookups, asked.view, caller.pace());
        });
    }

    private LockRequest request(List<String> keys, Stamp asked, Caller caller, Locking locking) {
        // A load after this node's own write reflects a round that has no number yet.
        Set<String> written = new HashSet<>();
        for (String key : keys) {
            long finished = node.pending().until(cache, key);
            if (finished > Clock.NEVER && finished < asked.started) {
                written.add(key);
            }
        }
        Stamp start = caller.start();
        return new LockRequest(
                start != null ? start.asOf : written.isEmpty() ? asked.asOf : asked.asOf + OWN_ROUND_AHEAD,
                key -> written.contains(key) ? asked.asOf + 1 : asked.view.lastNamed(cache, key),
                locking == Locking.ALL,
                leaseMillis);
    }

    /** Returns whether it was sent. */
    boolean fill(String key, Stamp asOf, Copy<?> copy, Content content) {
        long now = node.clock().nanos();
        Life life = copy.life();
        if (life.expiresAt() <= now) {
            return false;
        }
        long maxTtlMillis = millisUp(life.endsAt() - now);
        receipts.write(copy.tags, asOf, maxTtlMillis + lingerMillis);
        node.shared()
                .fill(
                        shelf(asOf.view),
                        key,
                        new Entry(
                                asOf.asOf,
                                fingerprint,
                                millisUp(life.expiresAt() - now),
                                maxTtlMillis,
                                copy.tags.texts,
                                content));
        return true;
    }

    /** So that the entry outlives the copy. */
    private static long millisUp(long nanos) {
        return NANOSECONDS.toMillis(nanos) + 1;
    }

    /** Yields an expiry that the key's entry is sure to reach. It is not in the future if there is no entry. */
    CompletableFuture<Long> extend(String key, long nanos) {
        Stamp asked = node.guard().stamp();
        return node.shared()
                .extend(shelf(asked.view), key, millisUp(nanos))
                .thenApply(millis -> asked.started + MILLISECONDS.toNanos(millis));
    }

    void unlock(Lookup<?, ?> lookup) {
        Shelf shelf = lookup.lock.heldOn;
        if (shelf != null) {
            lookup.lock.heldOn = null;
            node.shared().unlock(shelf, lookup.text, lookup.lock.useless ? leaseMillis : 0);
        }
    }
}
