package io.freshet.spring;

import static java.util.Objects.requireNonNullElse;

import io.freshet.node.CacheSettings;
import io.freshet.node.Node;
import io.freshet.node.NodeSettings;
import io.freshet.publisher.Publisher;
import io.freshet.runtime.Timing;
import io.freshet.setup.Connections;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.HashMap;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Runs a node, which is the {@link io.freshet.Freshet} bean, and a standby publisher beside it. */
@AutoConfiguration(after = FreshetConnectionsAutoConfiguration.class)
public final class FreshetNodeAutoConfiguration {

    @Bean
    static SpringTransactions freshetTransactions() {
        return new SpringTransactions();
    }

    @Bean
    @ConditionalOnBooleanProperty(name = "freshet.publisher.enabled", matchIfMissing = true)
    Publisher freshetPublisher(Connections connections, Timing timing, ObjectProvider<MeterRegistry> registry) {
        return connections.startPublisher(timing, registry.getIfUnique(CompositeMeterRegistry::new));
    }

    @Bean
    Node freshet(
            FreshetProperties properties,
            Environment environment,
            Connections connections,
            Timing timing,
            OwnPool pool,
            SpringTransactions transactions,
            ObjectProvider<Publisher> publisher,
            ObjectProvider<MeterRegistry> registry) {
        NodeSettings settings = settings(properties, environment.getProperty("spring.application.name", ""), timing);
        // Started first, since the node waits for a round and this may be the only publisher.
        publisher.getIfAvailable();
        Node node = connections.startNode(settings, transactions, registry.getIfUnique(CompositeMeterRegistry::new));
        transactions.attach(node, pool.application());
        return node;
    }

    private static NodeSettings settings(FreshetProperties properties, String application, Timing timing) {
        FreshetProperties.Defaults defaults = properties.defaults();
        CacheSettings others = new CacheSettings(
                defaults.ttl(), defaults.absentTtl(), defaults.l1Size().toBytes());
        Map<String, CacheSettings> named = new HashMap<>();
        properties
                .caches()
                .forEach((name, cache) -> named.put(
                        name,
                        new CacheSettings(
                                requireNonNullElse(cache.ttl(), defaults.ttl()),
                                requireNonNullElse(cache.absentTtl(), defaults.absentTtl()),
                                requireNonNullElse(cache.l1Size(), defaults.l1Size())
                                        .toBytes())));
        FreshetProperties.Loads loads = properties.loads();
        return new NodeSettings(
                application, timing, loads.maxConcurrent(), loads.maxWait(), name -> named.getOrDefault(name, others));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static final class HealthConfiguration {

        @Bean
        HealthIndicator freshetHealthIndicator(Node node, Connections connections) {
            return new NodeHealthIndicator(node, connections);
        }
    }
}
