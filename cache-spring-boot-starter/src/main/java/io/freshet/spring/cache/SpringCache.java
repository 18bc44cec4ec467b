package io.freshet.spring.cache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.Read;
import io.freshet.Source;
import io.freshet.node.CacheStatistics;
import io.freshet.node.Change;
import io.freshet.node.CollectedWaits;
import io.freshet.node.TieredCache;
import io.freshet.node.TieredCache.Reading;
import io.freshet.runtime.Futures;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;
import org.springframework.core.ResolvableType;
import reactor.core.scheduler.Schedulers;

/**
 * A cache for direct use. Annotated methods do not come this way, since it cannot tell a fill from a write: here every
 * {@code put} is a write, which counts from the miss that it answers. Thread-safe.
 */
public final class SpringCache implements Cache {
    private static final int STRIPES = 64;

    final TieredCache<Object, Stored> tiers;
    final ValueTypes types;

    private final Lock[] putIfAbsentLocks = new Lock[STRIPES];

    SpringCache(TieredCache<Object, Stored> tiers, ValueTypes types) {
        this.tiers = tiers;
        this.types = types;
        Arrays.setAll(putIfAbsentLocks, stripe -> new ReentrantLock());
    }

    /** Takes off Spring's transactional decorator, which would put off an eviction until after its commit. */
    static Cache undecorated(Cache cache) {
        return cache instanceof TransactionAwareCacheDecorator decorator
                        && decorator.getTargetCache() instanceof SpringCache own
                ? own
                : cache;
    }

    @Override
    public String getName() {
        return tiers.name();
    }

    /** There is no other object to hand out that would keep the promises. */
    @Override
    public Object getNativeCache() {
        return this;
    }

    public CacheStatistics statistics() {
        return tiers.statistics();
    }

    @Override
    public @Nullable ValueWrapper get(Object key) {
        return Futures.join(find(CacheKey.of(key), false)).orElse(null);
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
        if (type != null) {
            types.declare(ResolvableType.forClass(type));
        }
        ValueWrapper found = get(key);
        Object value = found == null ? null : found.get();
        if (value != null && type != null && !type.isInstance(value)) {
            throw new IllegalStateException(
                    "The cached value is a " + value.getClass().getName() + ", not a " + type.getName());
        }
        return (T) value;
    }

    @Override
    public CompletableFuture<?> retrieve(Object key) {
        return find(CacheKey.of(key), true).<@Nullable ValueWrapper>thenApply(found -> found.orElse(null));
    }

    private CompletableFuture<Optional<ValueWrapper>> find(CacheKey key, boolean async) {
        Stored hit = tiers.hit(
                key.canonical(), stored -> stored.value() != null && key.isInterchangeableWith(stored.keyKind()));
        if (hit != null) {
            return completedFuture(Optional.of(new SimpleValueWrapper(hit.value())));
        }
        return tiers.findBeforePut(
                        key.canonical(),
                        reading(key, async),
                        stored -> requireNonNull(stored).value() == null)
                .thenApply(read -> read.map(found -> new SimpleValueWrapper(valueOf(found))));
    }

    @Override
    public <T> @Nullable T get(Object key, Callable<T> loader) {
        CacheKey cacheKey = CacheKey.of(key);
        Futures.Step<Stored> load = () -> {
            try {
                return completedFuture(stored(cacheKey, loader.call()));
            } catch (Exception e) {
                throw new ValueRetrievalException(key, loader, e);
            }
        };
        return valueOf(Futures.join(read(cacheKey, load, false)));
    }

    @Override
    @SuppressWarnings("NullAway") // The future's value is null if the loader's is, as Cache allows.
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
        CacheKey cacheKey = CacheKey.of(key);
        return read(cacheKey, () -> loader.get().thenApply(value -> stored(cacheKey, value)), true)
                .thenApply(SpringCache::valueOf);
    }

    private CompletableFuture<Read<Stored>> read(CacheKey key, Futures.Step<Stored> load, boolean async) {
        Stored hit = hit(key);
        return hit != null
                ? completedFuture(new Read<>(hit, Source.L1))
                : tiers.read(
                        key.canonical(),
                        (same, frame) ->
                                load.start().thenApply(stored -> Map.of(key.canonical(), stored.fill(List.of(), true))),
                        null,
                        reading(key, async));
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Cache leaves the type to its caller.
    private static <T> @Nullable T valueOf(Read<Stored> read) {
        return (T) requireNonNull(read.value()).value();
    }

    private @Nullable Stored hit(CacheKey key) {
        return tiers.hit(key.canonical(), stored -> key.isInterchangeableWith(stored.keyKind()));
    }

    /** Notes no miss, which would replace the one that a put is about to answer. */
    private Optional<Read<Stored>> peek(CacheKey key) {
        return Futures.join(tiers.find(key.canonical(), reading(key, false)));
    }

    private static Reading<Stored> reading(CacheKey key, boolean async) {
        return new Reading<>(
                stored -> stored != null && key.isInterchangeableWith(stored.keyKind()), async, null, null);
    }

    private Stored stored(CacheKey key, @Nullable Object value) {
        return new Stored(types.of(value, null), key.kind(), value);
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        putUnder(CacheKey.of(key), value);
    }

    private void putUnder(CacheKey key, @Nullable Object value) {
        Change change = tiers.change();
        change.barePut(tiers, key.canonical(), stored(key, value).fill(List.of(), true));
        finish(change);
    }

    /** Atomic among this node's calls of it outside transactions. */
    @Override
    public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
        // A strong write must not wait under a lock that other keys share.
        return new CollectedWaits(tiers::change)
                .<@Nullable ValueWrapper>waitAfter(() -> putLocked(CacheKey.of(key), value));
    }

    private @Nullable ValueWrapper putLocked(CacheKey cacheKey, @Nullable Object value) {
        Lock lock =
                putIfAbsentLocks[Math.floorMod(tiers.text(cacheKey.canonical()).hashCode(), STRIPES)];
        lock.lock();
        try {
            Optional<Read<Stored>> present = peek(cacheKey);
            if (present.isEmpty()) {
                putUnder(cacheKey, value);
                return null;
            }
            return new SimpleValueWrapper(valueOf(present.get()));
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void evict(Object key) {
        finish(tiers.invalidating(List.of(CacheKey.of(key).canonical())));
    }

    @Override
    public boolean evictIfPresent(Object key) {
        CacheKey cacheKey = CacheKey.of(key);
        boolean present = peek(cacheKey).isPresent();
        Futures.join(tiers.invalidating(List.of(cacheKey.canonical())).finishAtOnce(false));
        return present;
    }

    @Override
    public void clear() {
        finish(tiers.invalidating(null));
    }

    /** Returns whether this node's L1 had entries. */
    @Override
    public boolean invalidate() {
        boolean hadEntries = statistics().size() > 0;
        Futures.join(tiers.invalidating(null).finishAtOnce(false));
        return hadEntries;
    }

    /** On an event loop the write is left to finish by itself, as {@link Cache} allows. */
    private void finish(Change change) {
        if (Schedulers.isInNonBlockingThread()) {
            Writes.inBackground(change.finish(true));
        } else {
            change.finish();
        }
    }
}
