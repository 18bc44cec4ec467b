package io.freshet.service.publisher;

import io.freshet.Version;
import io.freshet.publisher.Publisher;
import io.freshet.runtime.Timing;
import io.freshet.setup.Connections;
import io.freshet.spring.FreshetNodeAutoConfiguration;
import io.freshet.spring.FreshetOffAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.io.support.PropertiesLoaderUtils;

/** Runs rounds and the sweeper, with health and metrics and no node. */
@SpringBootApplication(
        exclude = {FreshetNodeAutoConfiguration.class, FreshetOffAutoConfiguration.class},
        proxyBeanMethods = false)
public final class InvalidationPublisher {

    public static void main(String[] arguments) throws IOException {
        start(arguments);
    }

    /** The defaults lie below every other source of settings, so a user's file changes only what it names. */
    static ConfigurableApplicationContext start(String... arguments) throws IOException {
        SpringApplication application = new SpringApplication(InvalidationPublisher.class);
        application.setDefaultProperties(
                PropertiesLoaderUtils.loadAllProperties("invalidation-publisher-defaults.properties"));
        return application.run(arguments);
    }

    /** Whatever {@code freshet.publisher.enabled} says: that is for the nodes that read the same file. */
    @Bean
    @Lazy(false)
    Publisher publisher(Connections connections, Timing timing, MeterRegistry registry) {
        return connections.startPublisher(timing, registry);
    }

    /** Always up. A publisher that cannot reach its servers stands by, and restarting it would not help. */
    @Bean
    HealthIndicator freshetHealthIndicator(Publisher publisher) {
        return () -> {
            Version published = publisher.published();
            Health.Builder health = Health.up().withDetail("state", published == null ? "standby" : "active");
            return (published == null ? health : health.withDetail("published", published.toString())).build();
        };
    }
}
