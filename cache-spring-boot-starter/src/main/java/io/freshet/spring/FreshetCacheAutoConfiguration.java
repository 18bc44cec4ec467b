package io.freshet.spring;

import io.freshet.node.Node;
import io.freshet.spring.cache.CachingAdvisors;
import io.freshet.spring.cache.FreshetCacheManager;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration;
import org.springframework.cache.CacheManager;
import org.springframework.context.annotation.Bean;

/** Makes Freshet the provider of Spring's caches, or offers it beside the application's own. */
@AutoConfiguration(after = FreshetNodeAutoConfiguration.class, before = CacheAutoConfiguration.class)
@ConditionalOnBean(Node.class)
public final class FreshetCacheAutoConfiguration {
    @Bean(CachingAdvisors.BEAN_NAME)
    static CachingAdvisors freshetCachingAdvisors() {
        return new CachingAdvisors();
    }

    @Bean({FreshetCacheManager.BEAN_NAME, "cacheManager"})
    @ConditionalOnMissingBean(CacheManager.class)
    FreshetCacheManager freshetCacheManager(Node node) {
        return new FreshetCacheManager(node);
    }

    /** Used only where it is named. */
    @Bean(name = FreshetCacheManager.BEAN_NAME, defaultCandidate = false)
    @ConditionalOnMissingBean(name = FreshetCacheManager.BEAN_NAME)
    FreshetCacheManager freshetSecondCacheManager(Node node) {
        return new FreshetCacheManager(node);
    }
}
