package io.freshet.node;

import io.freshet.FreshetException;
import io.freshet.KeyScan;
import io.freshet.Source;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Outage;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows that a key does not exist, without asking Redis or the database.
 *
 * <p>It holds every key that a scan found, and every key that the log has named since before the scan began. So it
 * obeys the rules of a copy from Redis that only a gap or a clear invalidates.
 *
 * <p>One thread calls {@link #step}, the follower {@link #learn}, and any thread asks. A round's keys are learnt before
 * it counts as applied and before its writes stop pending, and a reader looks at those before it looks at the bits.
 */
public final class KeyFilter {
    private static final Logger LOG = LoggerFactory.getLogger(KeyFilter.class);
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(100);
    private static final Duration LEAST_REST = Duration.ofSeconds(1);
    private static final long LEAST_AGE = Duration.ofMinutes(1).toNanos();

    /** However often the cache is cleared, scans take no more than a tenth of the time. */
    private static final int REST_PER_SCAN = 9;

    private record Build(Stamp began, GrowingBloomFilter keys) {}

    private final String cache;
    private final KeyScan<String> scan;
    private final long maxAge;
    private final CacheMeters meters;
    private final Guard guard;
    private final Progress progress;
    private final Likeness likeness;
    private final Clock clock;
    private final Outage outage;

    /** The one in use, and the one being built. */
    private volatile List<GrowingBloomFilter> learning = List.of();

    private volatile @Nullable Build built;

    KeyFilter(String cache, KeyScan<String> scan, CacheSettings settings, CacheMeters meters, NodeParts node) {
        this.cache = cache;
        this.scan = scan;
        // It forgets deleted keys, and finds rows whose insertion nobody declared.
        this.maxAge = Math.max(LEAST_AGE, settings.ttl().toNanos());
        this.meters = meters;
        this.guard = node.guard();
        this.progress = node.progress();
        this.likeness = node.settings().tapped().likeness();
        this.clock = node.clock();
        this.outage = new Outage(LOG, "Scanning the keys of the cache " + cache);
    }

    void learn(Collection<String> keys) {
        learning.forEach(filter -> keys.forEach(key -> filter.add(likeness.common(cache, key))));
    }

    /** Answers the lookup if its key surely does not exist. */
    <K, V> void answer(Lookup<K, V> lookup, Function<K, Fill<V>> absence, Caller caller) {
        Demand demand = guard.demand(cache, lookup.text, caller.floor());
        Build build = built;
        if (build == null) {
            return;
        }
        Stamp asOf = new Stamp(build.began().view, build.began().asOf);
        if (!demand.withLastInvalidated(demand.view().lastReset(cache)).accepts(asOf, Clock.NEVER)
                || build.keys().mightContain(likeness.common(cache, lookup.text))) {
            return;
        }
        // A row may also be announced by a tag of its absence.
        Fill<V> fill = absence.apply(lookup.given);
        Set<String> tags = Tags.texts(fill.tags());
        if (Stream.concat(tags.stream(), likeness.impliedTags(Tags.CACHE, tags))
                .allMatch(tag -> guard.admits(Tags.CACHE, tag, asOf))) {
            lookup.answer(fill.value(), Source.L1, demand.freshAsOf(), tags);
            meters.filtered.increment();
        }
    }

    boolean isBuilt() {
        Build build = built;
        LogView view = progress.view();
        return build != null && build.began().view == view && build.began().asOf >= view.lastReset(cache);
    }

    Duration step() {
        Build old = built;
        long began = clock.nanos();
        boolean current = old != null && isBuilt() && began - old.began().started < maxAge;
        LogView view = progress.view();
        // A scan could not outdate a clear that is only foreseen.
        if (current
                || view.lastReset(cache) > view.applied()
                || progress.freshAsOf() <= guard.notBefore(began, Clock.NEVER)) {
            return CHECK_INTERVAL;
        }
        try {
            build(old);
            outage.succeeded();
        } catch (CancellationException e) {
            outage.failed(new FreshetException("There are over " + GrowingBloomFilter.MAX_KEYS + " keys"));
        } catch (Exception e) {
            outage.failedInApplication(e);
        } finally {
            Build kept = built;
            learning = kept == null ? List.of() : List.of(kept.keys());
        }
        return LEAST_REST.plusNanos(REST_PER_SCAN * (clock.nanos() - began));
    }

    private void build(@Nullable Build old) throws Exception {
        GrowingBloomFilter keys =
                new GrowingBloomFilter(old == null ? 0 : old.keys().size() * 5 / 4);
        learning = old == null ? List.of(keys) : List.of(old.keys(), keys);
        Stamp began = guard.stamp();
        scan.forEach(key -> {
            if (keys.isFull() || Thread.currentThread().isInterrupted()) {
                throw new CancellationException();
            }
            keys.add(likeness.common(cache, key));
        });
        built = new Build(began, keys);
        meters.filterBuilds.increment();
    }
}
