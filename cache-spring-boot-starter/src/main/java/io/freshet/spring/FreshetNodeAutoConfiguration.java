package io.freshet.spring;

import static java.util.Objects.requireNonNull;

import io.freshet.Codecs;
import io.freshet.StrongWrites;
import io.freshet.feed.Tap;
import io.freshet.feed.Taps;
import io.freshet.node.CollectedWaits;
import io.freshet.node.Likeness;
import io.freshet.node.Node;
import io.freshet.node.NodeSettings;
import io.freshet.node.Tapped;
import io.freshet.publisher.Publisher;
import io.freshet.runtime.Timing;
import io.freshet.setup.Connections;
import io.freshet.setup.MappedTables;
import io.freshet.spring.cache.TaskDecorators;
import io.freshet.values.DefaultCodecs;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.List;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.task.TaskDecorator;

/** Runs a node, which is the {@link io.freshet.Freshet} bean, and a standby publisher beside it. */
@AutoConfiguration(after = FreshetConnectionsAutoConfiguration.class)
@ConditionalOnMissingBean(NoOpFreshet.class)
public final class FreshetNodeAutoConfiguration {

    @Bean
    static SpringTransactions freshetTransactions() {
        return new SpringTransactions();
    }

    @Bean
    @ConditionalOnBooleanProperty(name = "freshet.publisher.enabled", matchIfMissing = true)
    Publisher freshetPublisher(
            Connections connections, FreshetProperties properties, ObjectProvider<MeterRegistry> registry) {
        return connections.startPublisher(
                properties.publisherSettings(), registry.getIfUnique(CompositeMeterRegistry::new));
    }

    @Bean
    FormerLimits freshetFormerLimits(Environment environment, ListableBeanFactory beans) {
        return FormerLimits.in(environment, beans);
    }

    @Bean
    SettingsByCache freshetSettingsByCache(FreshetProperties properties, FormerLimits former) {
        return new SettingsByCache(properties, former);
    }

    @Bean
    Tapped freshetTapped(
            FreshetProperties properties,
            Connections connections,
            MappedTables tables,
            ObjectProvider<StoredSpellings> stored) {
        List<Tap> anySpelling = stored.getIfAvailable() == null
                ? tables.taps()
                : Taps.of(
                        DeclaredFeeds.further(properties),
                        connections.database().catalogue());
        return Tapped.by(tables.taps(), Likeness.of(anySpelling));
    }

    /** Never lazy: a node must see transactions begin, and a misconfiguration must stop start-up. */
    @Bean
    @Lazy(false)
    Node freshet(
            FreshetProperties properties,
            Environment environment,
            Connections connections,
            Timing timing,
            OwnPool pool,
            SettingsByCache caches,
            Tapped tapped,
            Codecs codecs,
            SpringTransactions transactions,
            ObjectProvider<Publisher> publisher,
            ObjectProvider<TaskDecorator> decorators,
            ObjectProvider<MeterRegistry> registry) {
        NodeSettings settings = new NodeSettings(
                environment.getProperty("spring.application.name", ""),
                timing,
                properties.loads().limits(),
                caches::of,
                caches.anyStrong(),
                tapped,
                codecs,
                new TaskDecorators(decorators));
        String outboxUrl = pool.url();
        // Started first, since the node waits for a round and this may be the only publisher.
        publisher.getIfAvailable();
        Node node = connections.startNode(settings, transactions, registry.getIfUnique(CompositeMeterRegistry::new));
        transactions.attach(node, pool.application(), outboxUrl);
        return node;
    }

    @Bean
    StrongWrites freshetStrongWrites(Node node) {
        return new CollectedWaits(node::change);
    }

    @Bean
    WarmUpRunner freshetWarmUp(Node node) {
        return new WarmUpRunner(node);
    }

    @Bean
    @ConditionalOnMissingBean
    Codecs freshetCodecs(ResourceLoader resources) {
        return new DefaultCodecs(requireNonNull(resources.getClassLoader()));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static final class HealthConfiguration {

        @Bean
        HealthIndicator freshetHealthIndicator(Node node, Connections connections, MappedTables tables) {
            return new NodeHealthIndicator(node, connections, tables);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static final class EndpointConfiguration {

        @Bean
        @ConditionalOnAvailableEndpoint
        HotKeysEndpoint freshetHotKeysEndpoint(Node node) {
            return new HotKeysEndpoint(node);
        }

        @Bean
        @ConditionalOnAvailableEndpoint
        FindingsEndpoint freshetFindingsEndpoint(Node node) {
            return new FindingsEndpoint(node);
        }
    }
}
