package io.freshet.spring.cache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.node.Absences;
import io.freshet.node.Fill;
import io.freshet.node.LoadFrame;
import io.freshet.node.TieredCache.Reading;
import io.freshet.runtime.Futures;
import io.freshet.spring.cache.Returns.Result;
import io.freshet.spring.cache.Returns.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A method's {@code @Cacheable} operations. The method runs as the caches' loader, so its result is fenced, announces
 * nothing, and is shared by concurrent callers with or without {@code sync}. Thread-safe.
 */
final class Reads implements CachedMethod.Reader {
    /** Where one call's result may be cached. */
    private record Place(Operation operation, SpringCache cache, CacheKey key, ValueType type)
            implements Predicate<Stored> {
        @Override
        public boolean test(Stored stored) {
            return stored.keyKind() == key.kind() && type.admits(stored);
        }

        Reading<Stored> reading(boolean async, @Nullable LoadFrame outer) {
            return new Reading<>(stored -> stored != null && test(stored), async, outer, null);
        }
    }

    private final List<Operation> operations;
    private final ValueTypes types;
    private final ValueType type;
    private final Returns returns;
    private final Tagging tagging;
    private final Filtering filtering;
    private final KeyCheck keyCheck;

    /** Set for the usual method, which has one operation on one cache. */
    private final @Nullable SpringCache soleCache;

    Reads(
            List<Operation> operations,
            ValueTypes types,
            Returns returns,
            Tagging tagging,
            Filtering filtering,
            KeyCheck keyCheck) {
        this.operations = operations;
        this.types = types;
        this.type = types.declare(returns.valueType());
        this.returns = returns;
        this.tagging = tagging;
        this.filtering = filtering;
        this.keyCheck = keyCheck;
        this.soleCache =
                operations.size() == 1 && !returns.isAsync() ? operations.get(0).soleCache() : null;
    }

    @Override
    public @Nullable Object invoke(Call call) throws Throwable {
        if (soleCache == null) {
            return invoke(call, places(call));
        }
        Operation operation = operations.get(0);
        if (!operation.applies(call, null)) {
            return call.proceed();
        }
        Place place = new Place(operation, soleCache, operation.key(call, null), type);
        Stored hit = soleCache.tiers.hit(place.key().canonical(), place);
        return hit != null ? returns.resultOf(hit.value()) : invoke(call, List.of(place));
    }

    private List<Place> places(Call call) {
        List<Place> places = new ArrayList<>(2);
        for (Operation operation : operations) {
            List<SpringCache> caches = operation.caches(call);
            if (!caches.isEmpty() && operation.applies(call, null)) {
                CacheKey key = operation.key(call, null);
                caches.forEach(cache -> places.add(new Place(operation, cache, key, type)));
            }
        }
        return places;
    }

    private @Nullable Object invoke(Call call, List<Place> places) throws Throwable {
        if (places.isEmpty()) {
            return call.proceed();
        }
        return returns.deliver(setting -> {
            if (!setting.seesOnlyCommitted()) {
                return setting.bypass(call);
            }
            Place first = places.get(0);
            Stored hit = soleCache == null && setting.outer() == null
                    ? first.cache().tiers.hit(first.key().canonical(), first)
                    : null;
            if (hit != null) {
                return completedFuture(new Result(returns.resultOf(hit.value())));
            }
            CompletableFuture<Stored> stored = places.size() == 1
                    ? load(call, places, 0, setting, setting.outer(), false)
                    : find(call, places, 0, setting);
            return stored.thenApply(found -> new Result(returns.resultOf(found.value())));
        });
    }

    /** As in Spring, a hit in one cache fills no other. */
    private CompletableFuture<Stored> find(Call call, List<Place> places, int index, Setting setting) {
        if (index == places.size()) {
            return load(call, places, 0, setting, setting.outer(), false);
        }
        Place place = places.get(index);
        Reading<Stored> reading = place.reading(returns.isAsync(), setting.outer());
        if (place.cache().tiers.needsLoader(place.key().canonical(), reading)) {
            return load(call, places, index, setting, setting.outer(), false);
        }
        return place.cache()
                .tiers
                .find(place.key().canonical(), reading)
                .thenCompose(read -> read.map(found -> completedFuture(requireNonNull(found.value())))
                        .orElseGet(() -> find(call, places, index + 1, setting)));
    }

    /**
     * Each place's loader loads the next place, and the last one's calls the method, so that all are fenced.
     *
     * @param within whether an earlier place's load has left the caller's thread
     */
    private CompletableFuture<Stored> load(
            Call call, List<Place> places, int index, Setting setting, @Nullable LoadFrame outer, boolean within) {
        Place place = places.get(index);
        MethodLoader loader = (keys, frame, moved) -> {
            boolean elsewhere = within || moved;
            Futures.Step<Result> next = () -> index + 1 == places.size()
                    ? setting.await()
                            .of(
                                    elsewhere ? OuterTransaction.proceed(call, call.givenArguments()) : call.proceed(),
                                    frame)
                    : load(call, places, index + 1, setting, frame, elsewhere)
                            .thenApply(inner -> new Result(returns.resultOf(inner.value())));
            Function<Result, Map<Object, Fill<Stored>>> fills =
                    loaded -> Map.of(place.key().canonical(), fill(call, place, loaded.get()));
            return elsewhere
                    ? keyCheck.around(call, now -> places(now).equals(places), next, fills)
                    : next.start().thenApply(fills);
        };
        // A refresh must reach the method, and not renew one cache's old value from the next one's.
        Reading<Stored> reading = within
                ? new Reading<>(stored -> false, returns.isAsync(), outer, null)
                : place.reading(returns.isAsync(), outer);
        Absences<Object, Stored> absences = index == 0 ? filtering.absences(place.cache(), call, type) : null;
        return place.cache()
                .tiers
                .read(place.key().canonical(), loader, absences, reading)
                .thenApply(read -> requireNonNull(read.value()));
    }

    private Fill<Stored> fill(Call call, Place place, @Nullable Object result) {
        Object value = returns.valueOf(result);
        boolean keep = place.operation().keeps(call, returns.exposed(result));
        return new Stored(types.of(value, type), place.key().kind(), value)
                .fill(keep ? tagging.tags(call, value) : List.of(), keep);
    }
}
