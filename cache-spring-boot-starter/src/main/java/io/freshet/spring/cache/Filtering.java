package io.freshet.spring.cache;

import io.freshet.MisconfigurationException;
import io.freshet.node.Absences;
import io.freshet.node.KeyFilter;
import io.freshet.spring.annotation.CacheFilter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A method's {@link CacheFilter}, if it has one. Thread-safe. */
final class Filtering {
    private static final List<Class<?>> EMPTY_WHEN_ABSENT =
            List.of(Iterable.class, Map.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class);

    private final Map<SpringCache, KeyFilter> filters = new HashMap<>();
    private final CachedMethod method;
    private final Tagging tagging;

    /**
     * Throws {@link MisconfigurationException} where a filter could give wrong answers, or none.
     *
     * @param operations those that read
     * @param returns how the method returns one key's result, or null if it leaves absent keys out
     */
    Filtering(
            CachedMethod method,
            List<Operation> operations,
            @Nullable Returns returns,
            Tagging tagging,
            ScannedFilters scanned) {
        this.method = method;
        this.tagging = tagging;
        CacheFilter declared = method.find(CacheFilter.class);
        if (declared == null) {
            return;
        }
        require(
                !operations.isEmpty() && !method.isLeftToSpring,
                "has no reads to filter",
                "Put it on a @Cacheable or @CacheableEach method that does not suspend.");
        require(
                scanned.isScan(declared.value()),
                "names \"" + declared.value() + "\", which is no KeyScan bean",
                "Declare a bean of that name and type.");
        require(
                returns == null || isNullWhenAbsent(returns),
                "cannot stand for an absent key, since the result is a primitive, a collection, a Flux or a Mono of an Optional",
                "Return an object or an Optional, or remove the annotation.");
        require(
                operations.stream().map(Operation::keySource).distinct().count() == 1,
                "has one scan for operations with different keys",
                "Give each @Cacheable the same key, or remove the annotation.");
        require(
                operations.stream().allMatch(Operation::isFixed),
                "needs caches that are Freshet's, and the same for every call",
                "Name the caches, use no CacheResolver, and if Freshet is not the default set cacheManager = \""
                        + FreshetCacheManager.BEAN_NAME + "\".");
        // A load begins at an operation's first cache, so the others need no filter.
        operations.stream()
                .map(Operation::firstFixedCache)
                .forEach(cache -> filters.put(cache, scanned.of(cache, declared.value())));
    }

    private static boolean isNullWhenAbsent(Returns returns) {
        Class<?> result = returns.result.toClass();
        return !result.isPrimitive()
                && !(result == Optional.class && returns.isReactive())
                && (!result.isArray() || result == byte[].class)
                && EMPTY_WHEN_ABSENT.stream().noneMatch(type -> type.isAssignableFrom(result));
    }

    private void require(boolean holds, String problem, String action) {
        if (!holds) {
            throw new MisconfigurationException("@CacheFilter on " + method.method + " " + problem + ".", action);
        }
    }

    @Nullable
    Absences<Object, Stored> absences(SpringCache cache, Call call, ValueType type) {
        KeyFilter filter = filters.get(cache);
        // A filter's answer is never stored, so the kind of its key does not matter.
        return filter == null
                ? null
                : new Absences<>(filter, key -> new Stored(type, 0, null).fill(tagging.tags(call, null), true));
    }
}
