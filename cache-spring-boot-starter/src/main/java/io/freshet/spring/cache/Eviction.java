package io.freshet.spring.cache;

import io.freshet.node.Change;
import io.freshet.node.Invalidation;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheEvictOperation;

/** One annotation's invalidations: those of {@code @CacheEvict} or {@code @CachePut}, or of Freshet's own two. */
interface Eviction {
    /** Tells the change what it will invalidate, as far as that is known before the result is. */
    void expect(Call call, Change change);

    List<Invalidation> invalidations(Call call, @Nullable Object result);

    boolean needsResult();

    static Eviction of(Operation operation) {
        boolean clears = operation.declared instanceof CacheEvictOperation evict && evict.isCacheWide();
        return new Eviction() {
            @Override
            public boolean needsResult() {
                return operation.needsResult();
            }

            @Override
            public void expect(Call call, Change change) {
                if (!attempt(() -> operation.mayApply(call)).orElse(true)) {
                    return;
                }
                Optional<CacheKey> key = clears || operation.keyNeedsResult()
                        ? Optional.empty()
                        : attempt(() -> operation.key(call, null));
                for (SpringCache cache : operation.caches(call)) {
                    if (clears) {
                        change.expect(new Invalidation(cache.getName(), null));
                    } else if (key.isEmpty()) {
                        change.expectUnnamed(cache.getName());
                    } else if (operation.declared instanceof CacheEvictOperation) {
                        change.expect(cache.tiers.invalidation(List.of(key.get().canonical())));
                    } else {
                        change.expectPut(cache.tiers, key.get().canonical());
                    }
                }
            }

            @Override
            public List<Invalidation> invalidations(Call call, @Nullable Object result) {
                List<SpringCache> caches = operation.caches(call);
                if (caches.isEmpty() || !operation.applies(call, result)) {
                    return List.of();
                }
                List<Object> keys =
                        clears ? null : List.of(operation.key(call, result).canonical());
                return caches.stream()
                        .map(cache ->
                                keys == null ? new Invalidation(cache.getName(), null) : cache.tiers.invalidation(keys))
                        .toList();
            }
        };
    }

    static Eviction ofEach(Operation operation, CallExpression keys) {
        return of(
                call -> operation.ownCache(call).getName(),
                keys.usesResult,
                (call, result) -> operation
                        .ownCache(call)
                        .tiers
                        .invalidation(keys.values(call, result).stream()
                                .map(key -> CacheKey.of(key).canonical())
                                .toList()));
    }

    static Eviction ofTags(Tagging tagging) {
        return of(
                call -> Invalidation.ofTags(List.of()).cache(),
                tagging.needsResult(),
                (call, result) -> Invalidation.ofTags(tagging.tags(call, result)));
    }

    private static Eviction of(
            Function<Call, String> cache, boolean needsResult, BiFunction<Call, @Nullable Object, Invalidation> named) {
        return new Eviction() {
            @Override
            public boolean needsResult() {
                return needsResult;
            }

            @Override
            public void expect(Call call, Change change) {
                Optional<Invalidation> known = needsResult ? Optional.empty() : attempt(() -> named.apply(call, null));
                known.ifPresentOrElse(change::expect, () -> change.expectUnnamed(cache.apply(call)));
            }

            @Override
            public List<Invalidation> invalidations(Call call, @Nullable Object result) {
                return List.of(named.apply(call, result));
            }
        };
    }

    /** An expression may fail while the method is still running, and work once it has returned. */
    static <T> Optional<T> attempt(Supplier<T> evaluation) {
        try {
            return Optional.of(evaluation.get());
        } catch (RuntimeException e) {
            return Optional.empty();
        }
    }
}
