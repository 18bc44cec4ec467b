package io.freshet.spring.cache;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.task.TaskDecorator;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.util.StringUtils;

/** The application's caching set-up, as Spring's own interceptor has it. Thread-safe. */
final class CachingBeans {
    final CacheInterceptor spring;
    final CacheOperationSource source;
    final FreshetCacheManager freshet;
    final ScannedFilters filters;
    final TaskDecorators context;
    final StandardEvaluationContext expressions = new StandardEvaluationContext();

    private final ConfigurableBeanFactory beans;

    CachingBeans(ConfigurableBeanFactory beans, CacheInterceptor spring, ScannedFilters filters) {
        this.beans = beans;
        this.spring = spring;
        source = requireNonNull(spring.getCacheOperationSource());
        freshet = beans.getBean(FreshetCacheManager.BEAN_NAME, FreshetCacheManager.class);
        this.filters = filters;
        context = new TaskDecorators(beans.getBeanProvider(TaskDecorator.class));
        expressions.setBeanResolver(new BeanFactoryResolver(beans));
        expressions.setTypeLocator(new StandardTypeLocator(beans.getBeanClassLoader()));
    }

    CacheResolver resolver(CacheOperation operation) {
        if (StringUtils.hasText(operation.getCacheResolver())) {
            return named(operation.getCacheResolver(), CacheResolver.class);
        }
        if (StringUtils.hasText(operation.getCacheManager())) {
            return new SimpleCacheResolver(named(operation.getCacheManager(), CacheManager.class));
        }
        // Spring looks for the default manager only once the context has started.
        CacheResolver configured = spring.getCacheResolver();
        return configured != null ? configured : new SimpleCacheResolver(beans.getBean(CacheManager.class));
    }

    KeyGenerator generator(CacheOperation operation) {
        return StringUtils.hasText(operation.getKeyGenerator())
                ? named(operation.getKeyGenerator(), KeyGenerator.class)
                : spring.getKeyGenerator();
    }

    boolean isTransactional(Method method, Class<?> targetClass) {
        return beans.getBeanProvider(TransactionAttributeSource.class).stream()
                .anyMatch(attributes -> attributes.hasTransactionAttribute(method, targetClass));
    }

    private <T> T named(String name, Class<T> type) {
        return BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, type, name);
    }
}
