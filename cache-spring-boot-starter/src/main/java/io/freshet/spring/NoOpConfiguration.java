package io.freshet.spring;

import static java.util.Objects.requireNonNull;

import io.freshet.Codecs;
import io.freshet.StrongWrites;
import io.freshet.spring.cache.FreshetCacheManager;
import io.freshet.values.DefaultCodecs;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.cache.CacheManager;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ResourceLoader;

/** The beans that applications inject or name, without a node behind them. */
@Configuration(proxyBeanMethods = false)
final class NoOpConfiguration {
    private static final Logger LOG = LoggerFactory.getLogger(NoOpConfiguration.class);

    @Bean
    @ConditionalOnMissingBean
    StrongWrites freshetStrongWrites() {
        return Supplier::get;
    }

    @Bean
    NoOpFreshet freshet(ObjectProvider<Codecs> codecs, ResourceLoader resources) {
        LOG.info("Freshet is off: nothing is cached, and writes here invalidate nothing on other instances");
        return new NoOpFreshet(
                codecs.getIfAvailable(() -> new DefaultCodecs(requireNonNull(resources.getClassLoader()))));
    }

    @Bean({FreshetCacheManager.BEAN_NAME, "cacheManager"})
    @ConditionalOnMissingBean(value = CacheManager.class, name = "cacheManager")
    NoOpCacheManager freshetCacheManager() {
        return new NoOpCacheManager();
    }

    @Bean(name = FreshetCacheManager.BEAN_NAME, defaultCandidate = false)
    @ConditionalOnMissingBean(name = FreshetCacheManager.BEAN_NAME)
    NoOpCacheManager freshetSecondCacheManager() {
        return new NoOpCacheManager();
    }
}
