package io.freshet.spring;

import io.freshet.log.Namespace;
import io.freshet.runtime.Timing;
import io.freshet.setup.Connections;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.DataRedisProperties;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.KafkaAdmin;

/** Connects to the namespace's servers with Boot's own data source, Redis and Kafka settings. */
@AutoConfiguration
@EnableConfigurationProperties(FreshetProperties.class)
public final class FreshetConnectionsAutoConfiguration {

    @Bean
    Timing freshetTiming(FreshetProperties properties) {
        return new Timing(properties.maxStaleness());
    }

    @Bean
    OwnPool freshetPool(DataSource dataSource) {
        return new OwnPool(dataSource);
    }

    @Bean
    @DependsOnDatabaseInitialization
    Connections freshetConnections(
            FreshetProperties properties,
            OwnPool pool,
            KafkaAdmin kafka,
            DataRedisConnectionDetails redisDetails,
            DataRedisProperties redisProperties) {
        RedisAddress redis = RedisAddress.of(redisDetails, redisProperties);
        return new Connections(
                new Namespace(properties.namespace()),
                properties.initialize(),
                pool.dataSource(),
                kafka.getConfigurationProperties(),
                redis.uri(),
                redis.ssl());
    }
}
