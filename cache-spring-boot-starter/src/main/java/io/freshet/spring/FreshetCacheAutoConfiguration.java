package io.freshet.spring;

import io.freshet.MisconfigurationException;
import io.freshet.node.Node;
import io.freshet.spring.cache.CachingAdvisors;
import io.freshet.spring.cache.FreshetCacheManager;
import io.micrometer.core.instrument.MeterRegistry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration;
import org.springframework.boot.cache.autoconfigure.CacheManagerCustomizer;
import org.springframework.boot.cache.autoconfigure.CacheManagerCustomizers;
import org.springframework.boot.cache.autoconfigure.CacheProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.cache.CacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

/** Makes Freshet the provider of Spring's caches, or offers it beside the one that the application has chosen. */
@AutoConfiguration(after = FreshetNodeAutoConfiguration.class, before = CacheAutoConfiguration.class)
@ConditionalOnBean(Node.class)
@EnableConfigurationProperties(CacheProperties.class)
public final class FreshetCacheAutoConfiguration {
    private static final Logger LOG = LoggerFactory.getLogger(FreshetCacheAutoConfiguration.class);

    @Bean(CachingAdvisors.BEAN_NAME)
    static CachingAdvisors freshetCachingAdvisors() {
        return new CachingAdvisors();
    }

    @Bean({FreshetCacheManager.BEAN_NAME, "cacheManager"})
    @Lazy(false)
    @ConditionalOnExpression("'${spring.cache.type:}'.isBlank()")
    @ConditionalOnMissingBean(value = CacheManager.class, name = "cacheManager")
    FreshetCacheManager freshetCacheManager(
            Node node,
            CacheProperties properties,
            FormerLimits former,
            ObjectProvider<CacheManagerCustomizer<?>> customizers,
            ObjectProvider<MeterRegistry> registry) {
        if (former.computesKeyPrefix()) {
            throw new MisconfigurationException(
                    "A RedisCacheConfiguration computes its key prefix. Freshet would not apply it, so callers whom it keeps apart would share entries.",
                    "If the prefix names a tenant, put that into the keys with a KeyGenerator or CacheResolver. Then remove computePrefixWith. "
                            + "To stay on Redis for now, set spring.cache.type=redis.");
        }
        FreshetCacheManager manager = manager(node, customizers, registry);
        properties.getCacheNames().forEach(manager::getCache);
        return manager;
    }

    /** It leaves {@code spring.cache.cache-names} to the default manager: the endpoint refuses a name that both have. */
    @Bean(name = FreshetCacheManager.BEAN_NAME, defaultCandidate = false)
    @Lazy(false)
    @ConditionalOnMissingBean(name = FreshetCacheManager.BEAN_NAME)
    FreshetCacheManager freshetSecondCacheManager(
            Node node,
            CacheProperties properties,
            ObjectProvider<CacheManagerCustomizer<?>> customizers,
            ObjectProvider<MeterRegistry> registry) {
        LOG.info(
                "Freshet is not the default cache manager, since {}. Only annotations with cacheManager = \"{}\" use it.",
                properties.getType() == null
                        ? "the application has its own"
                        : "spring.cache.type is " + properties.getType(),
                FreshetCacheManager.BEAN_NAME);
        return manager(node, customizers, registry);
    }

    private static FreshetCacheManager manager(
            Node node, ObjectProvider<CacheManagerCustomizer<?>> customizers, ObjectProvider<MeterRegistry> registry) {
        FreshetCacheManager manager = new FreshetCacheManager(node);
        // Not through a CacheMeterBinderProvider: Boot binds only the caches that exist at start-up.
        registry.ifUnique(meters -> manager.forEachCache(cache -> new StandardCacheMeters(cache).bindTo(meters)));
        return new CacheManagerCustomizers(customizers.orderedStream().toList()).customize(manager);
    }
}
