package io.freshet.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.Source;
import io.freshet.runtime.Clock;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Calls one cache's loaders, and stores what they return as far as the caller's circumstances allow. Thread-safe. */
final class LoaderCalls<K, V> {
    private final Levels<K, V> levels;
    private final CacheMeters meters;
    private final NodeParts node;

    LoaderCalls(Levels<K, V> levels, CacheMeters meters, NodeParts node) {
        this.levels = levels;
        this.meters = meters;
        this.node = node;
    }

    /**
     * Answers the lookups, and yields what others may use of each.
     *
     * @param stamp null if the data's age is unknown
     */
    CompletableFuture<Map<String, Optional<Loaded<V>>>> call(
            List<Lookup<K, V>> lookups, Loader<K, V> loader, Caller caller, @Nullable Stamp stamp) {
        Set<K> keys = new LinkedHashSet<>();
        Set<String> texts = new HashSet<>();
        for (Lookup<K, V> lookup : lookups) {
            keys.add(lookup.given);
            texts.add(lookup.text);
        }
        LoadFrame frame =
                new LoadFrame(caller, levels.cache, texts, stamp == null ? Clock.NEVER : stamp.started, caller.audit());
        boolean committedOnly = caller.canShareLoads();
        if (caller.mayHoldConnection()) {
            node.transactions().beforeLoad();
        }
        boolean forAudit = frame.audit != null;
        Stamp known = forAudit ? null : vouch(stamp, committedOnly && caller.mayHoldConnection());
        long began = node.clock().nanos();
        CompletableFuture<Map<K, Fill<V>>> loading =
                node.callers().runLoad(frame, () -> loader.load(Collections.unmodifiableSet(keys), frame));
        // A transaction takes a copy only on its own thread.
        Stamp vouched = committedOnly || loading.isDone() ? known : null;
        return loading.whenComplete((fills, failure) -> {
                    if (!forAudit) {
                        meters.loads.record(node.clock().nanos() - began, NANOSECONDS);
                    }
                })
                .thenApply(fills -> {
                    Map<String, Optional<Loaded<V>>> results = new HashMap<>();
                    for (Lookup<K, V> lookup : lookups) {
                        Fill<V> fill = requireNonNull(fills.get(lookup.given));
                        Set<String> tags = frame.tagsWith(fill.tags());
                        Loaded<V> loaded = vouched == null
                                ? null
                                : levels.values.capture(
                                        lookup.text, fill, tags, vouched, frame.loadedAsOf(), frame.restsOnPut);
                        lookup.lock.useless = loaded == null || loaded.content() == null;
                        if (loaded != null) {
                            store(lookup, loaded, committedOnly ? null : caller.transaction());
                        }
                        results.put(lookup.text, Optional.ofNullable(loaded));
                        lookup.answer(fill.value(), Source.DATABASE, frame.loadedAsOf(), tags);
                        lookup.restsOnPut = frame.restsOnPut;
                    }
                    return results;
                });
    }

    /** Returns the stamp if what the loader reads can ever be shared. */
    private @Nullable Stamp vouch(@Nullable Stamp stamp, boolean commitsNothing) {
        if (stamp == null) {
            levels.values.skip("a value loaded in a session that Freshet did not see begin is not cached");
            return null;
        }
        if (commitsNothing && node.transactions().holdsUnsavedChanges()) {
            levels.values.skip("a value loaded in a session that may hold unsaved changes is not cached");
            return null;
        }
        return stamp;
    }

    private void store(Lookup<K, V> lookup, Loaded<V> loaded, @Nullable Transaction afterCommitOf) {
        String key = lookup.text;
        if (afterCommitOf == null) {
            if (levels.store(key, loaded)) {
                lookup.lock.heldOn = null;
            }
        } else if (loaded.storable() && !afterCommitOf.hasInvalidated(levels.cache, key)) {
            afterCommitOf.storeAfterCommit(loaded.copy().weight, () -> levels.store(key, loaded));
        }
    }
}
