package io.freshet.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Maps;
import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.HotKey;
import io.freshet.KeyCodec;
import io.freshet.KeyScan;
import io.freshet.Keys;
import io.freshet.Read;
import io.freshet.Source;
import io.freshet.Version;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One opening of a cache, as {@link TypedCache} and host frameworks use it: the short way for a plain L1 hit, and the
 * way through all levels for the rest. Thread-safe.
 */
public final class TieredCache<K, V> {
    /**
     * How to read.
     *
     * @param wanted a cached value that fails it is a miss
     * @param async whether to avoid blocking. If not, the future is complete as soon as the loader's is.
     * @param outer the load that makes this read from another thread
     * @param atLeast a write that the answer must reflect; only for a read that may block
     */
    public record Reading<V>(
            Predicate<@Nullable V> wanted,
            boolean async,
            @Nullable LoadFrame outer,
            @Nullable Version atLeast) {}

    private static final int PURGES_PER_TTL = 10;

    final Misses misses;
    final WarmUp<K, V> warmUp;

    private final String name;
    private final KeyCodec<K> keys;
    private final CacheSettings settings;
    private final Levels<K, V> levels;
    private final Values<V> values;
    private final LocalTier<K, V> local;
    private final ReadPath<K, V> path;
    private final CacheMeters meters;
    private final NodeParts node;
    private final Callers callers;
    private final Progress progress;
    private long nextPurge;

    TieredCache(
            String name,
            KeyCodec<K> keys,
            Codec<V> codec,
            LocalTier<K, V> local,
            CacheMeters meters,
            Auditor auditor,
            NodeParts node) {
        this.name = name;
        this.keys = keys;
        this.settings = node.settings().caches().apply(name);
        this.levels = new Levels<>(name, codec, settings, local, meters, node);
        this.values = levels.values;
        this.local = local;
        this.path =
                new ReadPath<>(levels, settings.audit() ? auditor.watch(levels, local) : null, settings, meters, node);
        this.warmUp = new WarmUp<>(
                levels, local, key -> new Lookup<>(key, keys, settings, value -> true), settings, meters, node);
        this.misses = new Misses(node.clock(), node.scheduler().shortJobs());
        this.meters = meters;
        this.node = node;
        this.callers = node.callers();
        this.progress = node.progress();
    }

    public String name() {
        return name;
    }

    /** Allocates nothing. It looks under the caller's own key; another spelling of it is found the long way. */
    @Nullable
    Copy<V> hit(K key) {
        Copy<V> copy = plainCopy(key);
        if (copy != null) {
            meters.l1Reads.increment();
        }
        return copy;
    }

    /** The same, but returns the value, or null where the read must go the long way, as it does for a cached null. */
    public @Nullable V hit(K key, Predicate<V> wanted) {
        Copy<V> copy = plainCopy(key);
        V value = copy == null ? null : values.of(copy);
        if (value == null || !wanted.test(value)) {
            return null;
        }
        meters.l1Reads.increment();
        return value;
    }

    private @Nullable Copy<V> plainCopy(K key) {
        return callers.isPlain() ? levels.fromL1(key, progress.freshAsOf()) : null;
    }

    @Nullable
    V value(Copy<V> copy) {
        return values.of(copy);
    }

    /** Looks in both levels. */
    public CompletableFuture<Optional<Read<V>>> find(K key, Reading<V> reading) {
        return find(lookup(key, reading), caller(reading));
    }

    private CompletableFuture<Optional<Read<V>>> find(Lookup<K, V> lookup, Caller caller) {
        return path.find(List.of(lookup), caller).thenApply(done -> Optional.ofNullable(lookup.answer()));
    }

    /**
     * The same, for a caller who may answer a miss with a {@link Change#barePut}.
     *
     * @param isNull whether the caller gets a null for this cached value, which it may take for a miss
     */
    public CompletableFuture<Optional<Read<V>>> findBeforePut(
            K key, Reading<V> reading, Predicate<@Nullable V> isNull) {
        Lookup<K, V> lookup = lookup(key, reading);
        Caller caller = caller(reading);
        Stamp asked = caller.stamp(node.guard());
        return find(lookup, caller).thenApply(read -> {
            if (read.isEmpty()) {
                meters.misses.add(caller.audit() == null ? 1 : 0);
            }
            if (read.isEmpty() || isNull.test(read.get().value())) {
                misses.note(lookup.text, asked != null ? asked : new Stamp(progress.view(), 0), reading.async());
            } else if (!reading.async()) {
                misses.found(lookup.text);
            }
            return read;
        });
    }

    /** Whether an audit needs this read to bring a loader, even if the key is cached. */
    public boolean needsLoader(K key, Reading<V> reading) {
        Copy<V> copy = settings.audit() ? local.get(key) : null;
        return (copy != null && copy.isPicked()) || caller(reading).audit() != null;
    }

    public CompletableFuture<Read<V>> read(
            K key, Loader<K, V> loader, @Nullable Absences<K, V> absences, Reading<V> reading) {
        Lookup<K, V> lookup = lookup(key, reading);
        return path.resolve(List.of(lookup), loader, absences, caller(reading))
                .thenApply(done -> requireNonNull(lookup.answer()));
    }

    /** Yields an answer for each key, in the keys' order. */
    public CompletableFuture<Map<K, Read<V>>> readAll(
            Collection<? extends K> wanted,
            Loader<K, V> loader,
            @Nullable Absences<K, V> absences,
            Reading<V> reading) {
        if (wanted.size() > FreshetCache.MAX_BATCH) {
            throw new IllegalArgumentException(
                    "A batch may hold " + FreshetCache.MAX_BATCH + " keys, not " + wanted.size());
        }
        Map<K, Read<V>> answers = Maps.newLinkedHashMapWithExpectedSize(wanted.size());
        List<Lookup<K, V>> missed = new ArrayList<>();
        Read<V> unanswered = new Read<>(null, Source.L1);
        boolean plain = reading.outer() == null && reading.atLeast() == null;
        for (K key : wanted) {
            Copy<V> copy = plain ? plainCopy(key) : null;
            V value = copy == null ? null : values.of(copy);
            if (copy != null && reading.wanted().test(value)) {
                meters.l1Reads.increment();
                answers.put(key, new Read<>(value, Source.L1));
            } else {
                // It keeps its place in the order.
                answers.put(key, unanswered);
                missed.add(lookup(key, reading));
            }
        }
        if (missed.isEmpty()) {
            return completedFuture(answers);
        }
        Map<String, Lookup<K, V>> byText = Maps.newLinkedHashMapWithExpectedSize(missed.size());
        missed.forEach(lookup -> byText.putIfAbsent(lookup.text, lookup));
        return path.resolve(new ArrayList<>(byText.values()), loader, absences, caller(reading))
                .thenApply(done -> {
                    for (Lookup<K, V> miss : missed) {
                        Read<V> own = miss.answer();
                        answers.put(
                                miss.given,
                                own != null
                                        ? own
                                        : requireNonNull(requireNonNull(byText.get(miss.text))
                                                .answer()));
                    }
                    return answers;
                });
    }

    /** Loads whatever the levels hold, and so do the loader's own reads. */
    CompletableFuture<Read<V>> reload(K key, Loader<K, V> loader, Reading<V> reading) {
        List<Lookup<K, V>> lookups = List.of(lookup(key, reading));
        Caller caller = caller(reading).withFloor(Long.MAX_VALUE);
        return path.reload(lookups, loader, caller)
                .thenApply(done -> requireNonNull(lookups.get(0).answer()));
    }

    /** Starts building a Bloom filter, which lasts as long as the node. */
    public KeyFilter newFilter(KeyScan<? extends K> scan) {
        KeyFilter filter =
                new KeyFilter(name, texts -> scan.forEach(key -> texts.accept(text(key))), settings, meters, node);
        node.filters().start(name, filter);
        meters.add(filter);
        return filter;
    }

    List<HotKey> hottest(int limit) {
        return local.hottest(limit, node.clock().nanos());
    }

    /** For one thread. It may visit every copy. */
    void tidy() {
        long now = node.clock().nanos();
        if (now >= nextPurge) {
            nextPurge = now + settings.ttl().toNanos() / PURGES_PER_TTL;
            local.purge(now - settings.linger().toNanos());
        }
        warmUp.share();
    }

    private Lookup<K, V> lookup(K key, Reading<V> reading) {
        return new Lookup<>(key, keys, settings, reading.wanted());
    }

    private Caller caller(Reading<V> reading) {
        Caller caller = callers.current(reading.async(), reading.outer());
        return reading.atLeast() == null
                ? caller
                : caller.withFloor(node.minVersions().floor(reading.atLeast()));
    }

    public Change change() {
        return new Change(node);
    }

    public Invalidation invalidation(Collection<? extends K> invalid) {
        List<String> texts = new ArrayList<>(invalid.size());
        invalid.forEach(key -> texts.add(Keys.join(keys.toParts(key))));
        return new Invalidation(name, settings.withNormalSpellings(texts));
    }

    /** A change that only invalidates the keys, or with null the whole cache. */
    public Change invalidating(@Nullable Collection<? extends K> invalid) {
        Change change = change();
        change.invalidate(invalid == null ? new Invalidation(name, null) : invalidation(invalid));
        return change;
    }

    /** Keys are one entry if their texts are equal. */
    public String text(K key) {
        return Keys.join(settings.normalise(keys.toParts(key)));
    }

    Put<V> openPut(K key, Stamp stamp) {
        Put<V> put = new Put<>(levels, text(key), stamp, node.guard());
        node.puts().open(put, node.pending());
        return put;
    }

    public CacheStatistics statistics() {
        return meters.statistics();
    }
}
