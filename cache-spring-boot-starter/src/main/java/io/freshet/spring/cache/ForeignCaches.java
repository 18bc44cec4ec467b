package io.freshet.spring.cache;

import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.support.NoOpCache;

/** Spring's own interceptor, for those of a method's caches that are not Freshet's. */
@SuppressWarnings("serial")
final class ForeignCaches extends CacheInterceptor {
    ForeignCaches(CacheInterceptor original, BeanFactory beans) {
        configure(original::getErrorHandler, original::getKeyGenerator, original::getCacheResolver, null);
        setCacheOperationSource(original.getCacheOperationSource());
        setBeanFactory(beans);
        afterSingletonsInstantiated();
    }

    /** Runs the rest of the call where Spring would run the method. */
    @Nullable
    Object around(Call call, CachedMethod.Reader rest) throws Throwable {
        CacheOperationInvoker invoker = () -> {
            try {
                return rest.invoke(call);
            } catch (Throwable e) {
                throw new CacheOperationInvoker.ThrowableWrapper(e);
            }
        };
        try {
            return execute(invoker, call.target, call.invoked(), call.givenArguments());
        } catch (CacheOperationInvoker.ThrowableWrapper e) {
            throw e.getOriginal();
        }
    }

    @Override
    protected Collection<? extends Cache> getCaches(
            CacheOperationInvocationContext<CacheOperation> context, CacheResolver resolver) {
        return super.getCaches(context, resolver).stream()
                .map(cache ->
                        SpringCache.undecorated(cache) instanceof SpringCache ? new NoOpCache(cache.getName()) : cache)
                .toList();
    }
}
