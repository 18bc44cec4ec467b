package io.freshet.spring.cache;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.config.CacheManagementConfigUtils;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.core.Ordered;
import org.springframework.transaction.config.TransactionManagementConfigUtils;

/** Replaces the advisor of {@code @EnableCaching}, if the application has one, with the two of {@link CachingAdvice}. */
public final class CachingAdvisors implements BeanFactoryPostProcessor, SmartInitializingSingleton, BeanFactoryAware {
    private static final String OUTSIDE = CacheManagementConfigUtils.CACHE_ADVISOR_BEAN_NAME;
    private static final String INSIDE = "io.freshet.spring.cache.internalWritesAdvisor";

    public static final String BEAN_NAME = "freshetCachingAdvisors";

    /** A class of its own, so that its place in a proxy's chain can be found. */
    @SuppressWarnings("serial")
    static final class Outside extends DefaultPointcutAdvisor {
        private Outside(CachingAdvice advice) {
            super(advice.pointcut(false), (MethodInterceptor) advice::outside);
        }
    }

    private @Nullable ConfigurableBeanFactory factory;
    private @Nullable CachingAdvice advice;

    @Override
    public void setBeanFactory(BeanFactory beans) {
        factory = (ConfigurableBeanFactory) beans;
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        if (!beans.containsBeanDefinition(OUTSIDE) || !(beans instanceof BeanDefinitionRegistry registry)) {
            return;
        }
        // Among advisors of equal order, the one registered first is outermost. So all are registered again, in turn.
        List<String> advisors = new ArrayList<>(List.of(beans.getBeanNamesForType(Advisor.class, true, false)));
        advisors.removeIf(name -> !beans.containsBeanDefinition(name));
        moveOutsideTransactions(advisors, beans);
        String source = springsBean(beans, "cacheOperationSource", CacheOperationSource.class);
        BeanDefinition outside = definition("outside", source, declaredOrder(beans));
        for (String name : advisors) {
            BeanDefinition definition = name.equals(OUTSIDE) ? outside : beans.getBeanDefinition(name);
            registry.removeBeanDefinition(name);
            registry.registerBeanDefinition(name, definition);
        }
        registry.registerBeanDefinition(INSIDE, definition("inside", source, Ordered.LOWEST_PRECEDENCE));
    }

    /** A hit should open no transaction, but it must never pass by one of the application's own advisors. */
    private static void moveOutsideTransactions(List<String> advisors, ConfigurableListableBeanFactory beans) {
        int transactions = advisors.indexOf(TransactionManagementConfigUtils.TRANSACTION_ADVISOR_BEAN_NAME);
        int caching = advisors.indexOf(OUTSIDE);
        if (transactions >= 0
                && transactions < caching
                && advisors.subList(transactions, caching).stream()
                        .allMatch(name ->
                                beans.getBeanDefinition(name).getRole() == BeanDefinition.ROLE_INFRASTRUCTURE)) {
            advisors.add(caching, advisors.remove(transactions));
        }
    }

    /** XML configuration gives them generated names. */
    static String springsBean(ListableBeanFactory beans, String usualName, Class<?> type) {
        return beans.containsBean(usualName) ? usualName : beans.getBeanNamesForType(type, true, false)[0];
    }

    private static int declaredOrder(ConfigurableListableBeanFactory beans) {
        Object inXml = beans.getBeanDefinition(OUTSIDE).getPropertyValues().get("order");
        if (inXml != null) {
            return Integer.parseInt(inXml.toString());
        }
        for (String name : beans.getBeanDefinitionNames()) {
            if (beans.getBeanDefinition(name) instanceof AnnotatedBeanDefinition annotated) {
                var enabling = annotated.getMetadata().getAnnotations().get(EnableCaching.class);
                if (enabling.isPresent()) {
                    return enabling.getInt("order");
                }
            }
        }
        return Ordered.LOWEST_PRECEDENCE;
    }

    private static BeanDefinition definition(String factoryMethod, String source, int order) {
        return BeanDefinitionBuilder.rootBeanDefinition(Advisor.class)
                .setFactoryMethodOnBean(factoryMethod, BEAN_NAME)
                .addConstructorArgReference(source)
                .addConstructorArgValue(order)
                .setRole(BeanDefinition.ROLE_INFRASTRUCTURE)
                .getBeanDefinition();
    }

    public Advisor outside(CacheOperationSource source, int order) {
        return ordered(new Outside(advice(source)), order);
    }

    public Advisor inside(CacheOperationSource source, int order) {
        return ordered(
                new DefaultPointcutAdvisor(advice(source).pointcut(true), (MethodInterceptor) advice(source)::inside),
                order);
    }

    private CachingAdvice advice(CacheOperationSource source) {
        if (advice == null) {
            advice = new CachingAdvice(requireNonNull(factory), source);
        }
        return advice;
    }

    private static Advisor ordered(DefaultPointcutAdvisor advisor, int order) {
        advisor.setOrder(order);
        return advisor;
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (advice != null) {
            advice.start();
        }
    }
}
