package io.freshet.spring;

import io.freshet.feed.Feed;
import io.freshet.log.Namespace;
import io.freshet.runtime.Timing;
import io.freshet.setup.Connections;
import io.freshet.setup.KafkaServers;
import io.freshet.setup.MappedTables;
import io.freshet.setup.RedisServers;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.List;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.DataRedisProperties;
import org.springframework.boot.kafka.autoconfigure.KafkaConfigBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.kafka.security.jaas.KafkaJaasLoginModuleInitializer;

/** Connects to the namespace's servers with Boot's own data source, Redis and Kafka settings. */
@AutoConfiguration(after = FreshetOffAutoConfiguration.class)
@ConditionalOnMissingBean(NoOpFreshet.class)
@Import(CacheNameBinding.class)
@EnableConfigurationProperties({FreshetProperties.class, DataRedisProperties.class, KafkaProperties.class})
public final class FreshetConnectionsAutoConfiguration {

    @Bean
    Timing freshetTiming(FreshetProperties properties) {
        return new Timing(properties.maxStaleness());
    }

    @Bean
    OwnPool freshetPool(ListableBeanFactory beans, FreshetProperties properties) {
        return new OwnPool(DataSourceChoice.among(beans, properties.dataSource()));
    }

    @Bean
    RedisServers freshetRedisServers(
            ObjectProvider<DataRedisConnectionDetails> details, DataRedisProperties properties, SslBundles bundles) {
        DataRedisConnectionDetails given = details.getIfAvailable();
        if (given == null || RedisPropertiesDetails.replaces(given)) {
            given = new RedisPropertiesDetails(properties, bundles);
        }
        return new RedisAddress(given).servers();
    }

    /** Kafka's settings do not come from a {@code KafkaAdmin} bean: the application's own may be for another cluster. */
    @Bean
    KafkaServers freshetKafkaServers(
            KafkaProperties kafka,
            ObjectProvider<KafkaConnectionDetails> kafkaDetails,
            ObjectProvider<KafkaJaasLoginModuleInitializer> jaas) {
        // Left to itself, it would install spring.kafka.jaas only after Freshet has connected.
        jaas.ifUnique(KafkaJaasLoginModuleInitializer::afterSingletonsInstantiated);
        var admin = KafkaConfigBuilder.of(kafka).admin();
        KafkaConnectionDetails details = kafkaDetails.getIfAvailable();
        return new KafkaServers((details == null ? admin : admin.withConnectionDetails(details)).build());
    }

    @Bean
    @DependsOnDatabaseInitialization
    Connections freshetConnections(FreshetProperties properties, OwnPool pool, RedisServers redis, KafkaServers kafka) {
        return new Connections(
                new Namespace(properties.namespace()),
                properties.initialize(),
                pool.dataSource(),
                kafka.settings(),
                redis,
                properties.hints());
    }

    /** Never lazy: a missing trigger must stop start-up. */
    @Bean
    @Lazy(false)
    MappedTables freshetMappedTables(
            FreshetProperties properties,
            Connections connections,
            Timing timing,
            ListableBeanFactory beans,
            Environment environment,
            ObjectProvider<MeterRegistry> registry) {
        List<Feed> feeds = DeclaredFeeds.in(properties);
        if (!feeds.isEmpty()) {
            GeneratedSchema.await(beans, environment);
        }
        return connections.watch(feeds, timing, registry.getIfUnique(CompositeMeterRegistry::new));
    }
}
