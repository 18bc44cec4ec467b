package io.freshet.spring.cache;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.cache.Cache;
import org.springframework.util.ObjectUtils;

/** One call of a cached method. */
final class Call {
    final CachedMethod method;
    final Object target;

    /** With variable arguments spread out, as Spring gives them to expressions and key generators. */
    final @Nullable Object[] arguments;

    private final MethodInvocation invocation;
    private @Nullable Map<Operation, Collection<? extends Cache>> resolved;

    Call(CachedMethod method, MethodInvocation invocation, Object target) {
        this.method = method;
        this.invocation = invocation;
        this.target = target;
        this.arguments = method.isVarArgs ? spread(invocation.getArguments()) : invocation.getArguments();
    }

    private static @Nullable Object[] spread(@Nullable Object[] given) {
        Object[] variable = ObjectUtils.toObjectArray(given[given.length - 1]);
        @Nullable Object[] all = Arrays.copyOf(given, given.length - 1 + variable.length);
        System.arraycopy(variable, 0, all, given.length - 1, variable.length);
        return all;
    }

    /** A resolver is asked once, since it may go by the calling thread and the work may end on another. */
    Collection<? extends Cache> caches(Operation operation, Function<Operation, Collection<? extends Cache>> resolver) {
        if (resolved == null) {
            resolved = new ConcurrentHashMap<>();
        }
        return resolved.computeIfAbsent(operation, resolver);
    }

    /** The same call with nothing resolved yet, and with its arguments as they are now. */
    Call afresh() {
        return new Call(method, invocation, target);
    }

    Object proxy() {
        return ((ProxyMethodInvocation) invocation).getProxy();
    }

    Method invoked() {
        return invocation.getMethod();
    }

    @Nullable
    Object[] givenArguments() {
        return invocation.getArguments();
    }

    @Nullable
    Object proceed() throws Throwable {
        return proceed(invocation.getArguments());
    }

    /** May be called again, later or on another thread: aspects further in still find their invocation. */
    @Nullable
    Object proceed(@Nullable Object[] with) throws Throwable {
        return ExposeInvocationInterceptor.INSTANCE.invoke(((ProxyMethodInvocation) invocation).invocableClone(with));
    }
}
