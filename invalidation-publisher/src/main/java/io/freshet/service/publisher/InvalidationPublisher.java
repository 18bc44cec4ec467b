package io.freshet.service.publisher;

import io.freshet.Version;
import io.freshet.publisher.Publisher;
import io.freshet.service.publisher.command.Commands;
import io.freshet.setup.Connections;
import io.freshet.spring.FreshetNodeAutoConfiguration;
import io.freshet.spring.FreshetOffAutoConfiguration;
import io.freshet.spring.FreshetProperties;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.util.Properties;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.io.support.PropertiesLoaderUtils;

/** Runs rounds and the sweeper, with health and metrics and no node. Or runs one of the {@link Commands}. */
@SpringBootApplication(
        exclude = {FreshetNodeAutoConfiguration.class, FreshetOffAutoConfiguration.class},
        proxyBeanMethods = false)
public final class InvalidationPublisher {

    public static void main(String[] arguments) throws IOException {
        if (Commands.areMeantBy(arguments)) {
            System.exit(Commands.runAsProcess(defaults(), arguments));
        }
        start(arguments);
    }

    public static ConfigurableApplicationContext start(String... arguments) throws IOException {
        SpringApplication application = new SpringApplication(InvalidationPublisher.class);
        application.setDefaultProperties(defaults());
        return application.run(arguments);
    }

    /** They lie below every other source of settings, so a user's file changes only what it names. */
    private static Properties defaults() throws IOException {
        return PropertiesLoaderUtils.loadAllProperties("invalidation-publisher-defaults.properties");
    }

    /** Whatever {@code freshet.publisher.enabled} says: that is for the nodes that read the same file. */
    @Bean
    @Lazy(false)
    Publisher publisher(Connections connections, FreshetProperties properties, MeterRegistry registry) {
        return connections.startPublisher(properties.publisherSettings(), registry);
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
