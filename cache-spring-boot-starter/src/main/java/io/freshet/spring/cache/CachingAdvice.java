package io.freshet.spring.cache;

import static java.util.Objects.requireNonNull;

import io.freshet.MisconfigurationException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.Pointcut;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Takes the place of Spring's cache interceptor, at two points of a method's chain. Reads are handled outside the
 * method's transaction, so that a hit opens none. The writes of a transactional method are handled inside it.
 *
 * <p>Thread-safe. Beans are looked up on first use, since advice is made before most of them can be.
 */
final class CachingAdvice {
    private static final Logger LOG = LoggerFactory.getLogger(CachingAdvice.class);

    private final ConfigurableBeanFactory beans;
    private final CacheOperationSource source;
    private final Supplier<CacheInterceptor> spring;
    private final Supplier<CachingBeans> setUp;
    private final ScannedFilters filters;
    private final Set<Class<?>> advised = ConcurrentHashMap.newKeySet();
    private final Map<Class<?>, Map<Method, CachedMethod>> methods = new ConcurrentHashMap<>();

    /** Set once the context has started. Until then Spring caches nothing. */
    private volatile @Nullable ForeignCaches foreign;

    CachingAdvice(ConfigurableBeanFactory beans, CacheOperationSource source) {
        this.source = source;
        this.beans = beans;
        filters = new ScannedFilters(beans);
        spring = SingletonSupplier.of(() -> beans.getBean(
                CachingAdvisors.springsBean((ListableBeanFactory) beans, "cacheInterceptor", CacheInterceptor.class),
                CacheInterceptor.class));
        setUp = SingletonSupplier.of(() -> new CachingBeans(beans, spring.get(), filters));
    }

    /** Matches every cached method, or only those that write. */
    Pointcut pointcut(boolean writesOnly) {
        StaticMethodMatcherPointcut pointcut = new StaticMethodMatcherPointcut() {
            @Override
            public boolean matches(Method method, Class<?> targetClass) {
                boolean matches = isCached(method, targetClass, writesOnly);
                if (matches) {
                    advised.add(targetClass);
                }
                return matches;
            }
        };
        pointcut.setClassFilter(type -> !CacheManager.class.isAssignableFrom(type) && source.isCandidateClass(type));
        return pointcut;
    }

    private boolean isCached(Method method, Class<?> targetClass, boolean writesOnly) {
        Collection<CacheOperation> operations = source.getCacheOperations(method, targetClass);
        return (operations != null
                        && operations.stream().anyMatch(each -> !writesOnly || !(each instanceof CacheableOperation)))
                || CachedMethod.hasOwnAnnotation(method, targetClass, writesOnly);
    }

    /** Resolves every method now, so that its meters, types and filters are there before its first call. */
    void start() {
        foreign = new ForeignCaches(spring.get(), beans);
        for (Class<?> type : List.copyOf(advised)) {
            for (Method method :
                    ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS)) {
                Method declared =
                        Proxy.isProxyClass(type) ? ClassUtils.getInterfaceMethodIfPossible(method, type) : method;
                try {
                    if (isCached(declared, type, false)) {
                        var unused = new CachedMethod(declared, type, setUp.get());
                    }
                } catch (MisconfigurationException e) {
                    throw e;
                } catch (RuntimeException e) {
                    // Spring lets an application start with a faulty annotation, and fails the call.
                    LOG.warn("Calls of {} will fail: {}", declared, e.getMessage());
                }
            }
        }
        filters.start();
    }

    @Nullable
    Object outside(MethodInvocation invocation) throws Throwable {
        ForeignCaches others = foreign;
        if (others == null) {
            return whileStarting(invocation);
        }
        Call call = call(invocation);
        CachedMethod method = call.method;
        if (method.isLeftToSpring) {
            return spring.get().invoke(invocation);
        }
        return method.usesForeignCaches(call) ? others.around(call, CachingAdvice::unlessInside) : unlessInside(call);
    }

    private static @Nullable Object unlessInside(Call call) throws Throwable {
        return call.method.writesInTransaction ? call.proceed() : call.method.invoke(call);
    }

    /** Nothing is read from the caches yet, but other nodes must still hear of a write. */
    private @Nullable Object whileStarting(MethodInvocation invocation) throws Throwable {
        Class<?> targetClass = AopProxyUtils.ultimateTargetClass(requireNonNull(invocation.getThis()));
        if (!isCached(invocation.getMethod(), targetClass, true)) {
            return invocation.proceed();
        }
        return unlessInside(call(invocation));
    }

    @Nullable
    Object inside(MethodInvocation invocation) throws Throwable {
        Call call = call(invocation);
        return call.method.writesInTransaction ? call.method.invoke(call) : invocation.proceed();
    }

    private Call call(MethodInvocation invocation) {
        Object target = requireNonNull(invocation.getThis());
        Map<Method, CachedMethod> ofClass = methods.get(target.getClass());
        CachedMethod method = ofClass == null ? null : ofClass.get(invocation.getMethod());
        if (method == null) {
            // Not computeIfAbsent: looking up beans may call other cached methods.
            method = new CachedMethod(invocation.getMethod(), AopProxyUtils.ultimateTargetClass(target), setUp.get());
            methods.computeIfAbsent(target.getClass(), type -> new ConcurrentHashMap<>())
                    .put(invocation.getMethod(), method);
        }
        return new Call(method, invocation, target);
    }
}
