package io.freshet.spring.cache;

import static java.util.Objects.requireNonNullElse;

import io.freshet.spring.annotation.CacheEvictEach;
import io.freshet.spring.annotation.CacheEvictTags;
import io.freshet.spring.annotation.CacheFilter;
import io.freshet.spring.annotation.CacheTags;
import io.freshet.spring.annotation.CacheableEach;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;

/** Everything about one method's caching that is the same for each call. Thread-safe. */
final class CachedMethod {
    private static final List<Class<? extends Annotation>> OWN_WRITES =
            List.of(CacheEvictEach.class, CacheEvictTags.class);

    final Method method;
    final Class<?> targetClass;
    final boolean isVarArgs;

    /** Whether its writes are handled inside its transaction, so that they know the result before the commit. */
    final boolean writesInTransaction;

    /** Kotlin's suspending functions are left to Spring's interceptor, which uses the caches directly. */
    final boolean isLeftToSpring;

    private final Method specific;
    private final CachingBeans beans;
    private final List<Operation> operations = new ArrayList<>();
    private final boolean allCachesFixed;
    private final Reader reads;
    private final @Nullable Writes writes;

    /** The reading side of a method. */
    interface Reader {
        @Nullable
        Object invoke(Call call) throws Throwable;
    }

    CachedMethod(Method invoked, Class<?> targetClass, CachingBeans beans) {
        this.method = BridgeMethodResolver.findBridgedMethod(invoked);
        this.targetClass = targetClass;
        this.beans = beans;
        isVarArgs = method.isVarArgs();
        specific = Proxy.isProxyClass(targetClass) ? method : AopUtils.getMostSpecificMethod(method, targetClass);
        isLeftToSpring = KotlinDetector.isSuspendingFunction(method);
        requireNonNullElse(beans.source.getCacheOperations(invoked, targetClass), List.<CacheOperation>of())
                .forEach(declared -> operations.add(new Operation(declared, specific, beans)));
        allCachesFixed = operations.stream().allMatch(Operation::isFixed);

        Returns returns = Returns.of(ResolvableType.forMethodReturnType(mostTyped(), targetClass));
        Tagging tagging = new Tagging(expressions(find(CacheTags.class), CacheTags::value));
        List<Operation> cacheables = operations(CacheableOperation.class);
        CacheableEach each = find(CacheableEach.class);
        if (each != null && !cacheables.isEmpty()) {
            throw new IllegalStateException("@CacheableEach cannot be combined with @Cacheable on " + method);
        }
        KeyCheck keyCheck = new KeyCheck(beans.context);
        ValueTypes types = beans.freshet.types;
        if (each != null) {
            Operation operation = operationOn(each.cache(), each.cacheManager());
            Filtering filtering = new Filtering(this, List.of(operation), null, tagging, beans.filters);
            reads = new BulkReads(this, each, operation, types, returns, tagging, filtering, keyCheck);
        } else {
            Filtering filtering = new Filtering(this, cacheables, returns, tagging, beans.filters);
            reads = cacheables.isEmpty()
                    ? Call::proceed
                    : new Reads(cacheables, types, returns, tagging, filtering, keyCheck);
        }
        Writes declaredWrites = new Writes(this, beans.freshet, returns, tagging, reads);
        writes = declaredWrites.isEmpty() ? null : declaredWrites;
        writesInTransaction = writes != null
                && !isLeftToSpring
                && !returns.isReactive()
                && beans.isTransactional(invoked, targetClass);
    }

    /** A repository's interface knows its entity, while the class behind it has only a type variable. */
    private Method mostTyped() {
        return ResolvableType.forMethodReturnType(specific, targetClass).hasUnresolvableGenerics()
                        || !method.getReturnType().isAssignableFrom(specific.getReturnType())
                ? method
                : specific;
    }

    static boolean hasOwnAnnotation(Method method, Class<?> targetClass, boolean writesOnly) {
        Method specific = AopUtils.getMostSpecificMethod(method, targetClass);
        return Stream.concat(
                        OWN_WRITES.stream(),
                        writesOnly ? Stream.of() : Stream.of(CacheableEach.class, CacheFilter.class))
                .anyMatch(type -> AnnotatedElementUtils.hasAnnotation(specific, type)
                        || (!specific.equals(method) && AnnotatedElementUtils.hasAnnotation(method, type)));
    }

    <A extends Annotation> @Nullable A find(Class<A> type) {
        A found = AnnotatedElementUtils.findMergedAnnotation(specific, type);
        return found != null ? found : AnnotatedElementUtils.findMergedAnnotation(method, type);
    }

    List<Operation> operations(Class<? extends CacheOperation> type) {
        return operations.stream()
                .filter(operation -> type.isInstance(operation.declared))
                .toList();
    }

    /** Finds the cache and keys for one of Freshet's own annotations, just as a {@code @Cacheable} in its place would. */
    Operation operationOn(String cache, String cacheManager) {
        CacheableOperation.Builder declared = new CacheableOperation.Builder();
        declared.setName(specific.toString());
        declared.setCacheName(cache);
        declared.setCacheManager(cacheManager);
        CacheConfig defaults =
                AnnotatedElementUtils.findMergedAnnotation(specific.getDeclaringClass(), CacheConfig.class);
        if (defaults != null) {
            declared.setKeyGenerator(defaults.keyGenerator());
            if (cacheManager.isEmpty()) {
                declared.setCacheManager(defaults.cacheManager());
                declared.setCacheResolver(defaults.cacheResolver());
            }
        }
        return new Operation(declared.build(), specific, beans);
    }

    CallExpression expression(String text) {
        return new CallExpression(text, true, specific, beans.expressions, call -> List.of());
    }

    <A extends Annotation> List<CallExpression> expressions(@Nullable A annotation, Function<A, String[]> texts) {
        return annotation == null
                ? List.of()
                : Stream.of(texts.apply(annotation)).map(this::expression).toList();
    }

    /** The name that Spring gives a transaction which it begins for this method. */
    String transactionName() {
        return ClassUtils.getQualifiedMethodName(method, targetClass);
    }

    boolean usesForeignCaches(Call call) {
        return !allCachesFixed
                && operations.stream()
                        .flatMap(operation -> operation.allCaches(call).stream())
                        .anyMatch(cache -> !(cache instanceof SpringCache));
    }

    @Nullable
    Object invoke(Call call) throws Throwable {
        return writes == null ? reads.invoke(call) : writes.invoke(call);
    }
}
