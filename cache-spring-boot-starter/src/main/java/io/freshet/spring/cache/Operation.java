package io.freshet.spring.cache;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.AbstractCacheResolver;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.cache.interceptor.SimpleKeyGenerator;
import org.springframework.util.StringUtils;

/** One of Spring's cache annotations on one method, resolved once. Thread-safe. */
final class Operation {
    final CacheOperation declared;

    private final CacheResolver resolver;
    private final @Nullable KeyGenerator generator;
    private final @Nullable CallExpression key;
    private final @Nullable CallExpression condition;
    private final @Nullable CallExpression unless;

    /** Null if they may differ from call to call. */
    private final @Nullable List<SpringCache> fixedCaches;

    Operation(CacheOperation declared, Method specific, CachingBeans beans) {
        this.declared = declared;
        resolver = beans.resolver(declared);
        KeyGenerator given = beans.generator(declared);
        generator = given.getClass() == SimpleKeyGenerator.class ? null : given;
        boolean afterCall = declared instanceof CachePutOperation
                || (declared instanceof CacheEvictOperation evict && !evict.isBeforeInvocation());
        key = parse(declared.getKey(), afterCall, specific, beans);
        condition = parse(declared.getCondition(), afterCall, specific, beans);
        String veto = declared instanceof CacheableOperation cacheable
                ? cacheable.getUnless()
                : declared instanceof CachePutOperation put ? put.getUnless() : null;
        unless = parse(veto, true, specific, beans);
        // Other managers may replace their caches, or choose them by the thread's tenant.
        fixedCaches = resolver.getClass() == SimpleCacheResolver.class
                        && ((AbstractCacheResolver) resolver).getCacheManager() instanceof FreshetCacheManager manager
                        && !declared.getCacheNames().isEmpty()
                ? declared.getCacheNames().stream().map(manager::getCache).toList()
                : null;
    }

    private @Nullable CallExpression parse(
            @Nullable String text, boolean afterCall, Method specific, CachingBeans beans) {
        return StringUtils.hasText(text)
                ? new CallExpression(text, afterCall, specific, beans.expressions, this::allCaches)
                : null;
    }

    /** The cache, if it is always the same one and Freshet's. */
    @Nullable
    SpringCache soleCache() {
        return fixedCaches != null && fixedCaches.size() == 1 ? fixedCaches.get(0) : null;
    }

    boolean isFixed() {
        return fixedCaches != null;
    }

    SpringCache firstFixedCache() {
        return requireNonNull(fixedCaches).get(0);
    }

    /** Equal for operations that make the same key of a call. */
    List<String> keySource() {
        return List.of(declared.getKey(), declared.getKeyGenerator());
    }

    Collection<? extends Cache> allCaches(Call call) {
        if (fixedCaches != null) {
            return fixedCaches;
        }
        Collection<? extends Cache> caches = call.caches(
                this,
                same -> resolver.resolveCaches(new Context(declared, call)).stream()
                        .map(SpringCache::undecorated)
                        .toList());
        if (caches.isEmpty()) {
            throw new IllegalStateException("No cache could be resolved for " + declared);
        }
        return caches;
    }

    /** Those of its caches that are Freshet's. */
    List<SpringCache> caches(Call call) {
        return fixedCaches != null
                ? fixedCaches
                : allCaches(call).stream()
                        .filter(SpringCache.class::isInstance)
                        .map(SpringCache.class::cast)
                        .toList();
    }

    /** For Freshet's own annotations, which work with no other cache. */
    SpringCache ownCache(Call call) {
        Collection<? extends Cache> caches = allCaches(call);
        if (caches.size() == 1 && caches.iterator().next() instanceof SpringCache own) {
            return own;
        }
        throw new IllegalStateException(call.method.method + " needs " + declared.getCacheNames()
                + " to be one cache of Freshet's. Give its annotation cacheManager = \""
                + FreshetCacheManager.BEAN_NAME + "\".");
    }

    boolean applies(Call call, @Nullable Object result) {
        return condition == null || condition.isTrue(call, result);
    }

    /** Before the result is known. */
    boolean mayApply(Call call) {
        return condition == null || condition.usesResult || condition.isTrue(call, null);
    }

    boolean keeps(Call call, @Nullable Object result) {
        return unless == null || !unless.isTrue(call, result);
    }

    boolean needsResult() {
        return keyNeedsResult() || (condition != null && condition.usesResult);
    }

    boolean keyNeedsResult() {
        return key != null && key.usesResult;
    }

    CacheKey key(Call call, @Nullable Object result) {
        return key == null ? generatedKey(call, call.arguments) : required(key.value(call, result));
    }

    CacheKey generatedKey(Call call, @Nullable Object[] arguments) {
        return generator == null
                ? CacheKey.ofArguments(arguments)
                : required(generator.generate(call.target, call.method.method, arguments));
    }

    private CacheKey required(@Nullable Object value) {
        if (value == null) {
            throw new IllegalArgumentException("Null key returned for cache operation [" + declared
                    + "]. If it names a parameter, compile with -parameters.");
        }
        return CacheKey.of(value);
    }

    private record Context(CacheOperation getOperation, Call call)
            implements CacheOperationInvocationContext<CacheOperation> {
        @Override
        public Object getTarget() {
            return call.target;
        }

        @Override
        public Method getMethod() {
            return call.method.method;
        }

        @Override
        public @Nullable Object[] getArgs() {
            return call.arguments;
        }
    }
}
