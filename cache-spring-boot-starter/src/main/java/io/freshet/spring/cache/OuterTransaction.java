package io.freshet.spring.cache;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** Gives a method its transaction on another thread, if its call had passed that advice before it came to the cache. */
final class OuterTransaction {
    private OuterTransaction() {}

    static @Nullable Object proceed(Call call, @Nullable Object[] arguments) throws Throwable {
        TransactionInterceptor passed = passedBy(call);
        return passed == null ? call.proceed(arguments) : passed.invoke(new Rest(call, arguments));
    }

    private static @Nullable TransactionInterceptor passedBy(Call call) {
        if (!(call.proxy() instanceof Advised proxy)) {
            return null;
        }
        for (Advisor advisor : proxy.getAdvisors()) {
            if (advisor instanceof CachingAdvisors.Outside && !call.method.writesInTransaction) {
                return null;
            }
            if (advisor.getAdvice() instanceof TransactionInterceptor transactions && applies(advisor, call)) {
                return transactions;
            }
        }
        return null;
    }

    private static boolean applies(Advisor advisor, Call call) {
        return !(advisor instanceof PointcutAdvisor some)
                || some.getPointcut().getMethodMatcher().matches(call.invoked(), call.method.targetClass);
    }

    private static final class Rest implements MethodInvocation {
        private final Call call;
        private final @Nullable Object[] arguments;

        Rest(Call call, @Nullable Object[] arguments) {
            this.call = call;
            this.arguments = arguments;
        }

        @Override
        public @Nullable Object proceed() throws Throwable {
            return call.proceed(arguments);
        }

        @Override
        public Method getMethod() {
            return call.invoked();
        }

        @Override
        public @Nullable Object[] getArguments() {
            return arguments;
        }

        @Override
        public Object getThis() {
            return call.target;
        }

        @Override
        public AccessibleObject getStaticPart() {
            return getMethod();
        }
    }
}
