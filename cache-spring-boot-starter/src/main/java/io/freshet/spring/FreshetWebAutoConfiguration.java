package io.freshet.spring;

import io.freshet.node.Node;
import io.freshet.spring.web.VersionCarrier;
import io.freshet.spring.web.VersionWebFilter;
import io.freshet.spring.web.VisitFilter;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.util.function.SingletonSupplier;

/** Shows the node each web request. */
@AutoConfiguration(after = FreshetNodeAutoConfiguration.class)
@ConditionalOnBean(Node.class)
public final class FreshetWebAutoConfiguration {

    private static VersionCarrier carrier(FreshetProperties properties) {
        return new VersionCarrier(properties.namespace(), properties.maxStaleness());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static final class Servlet {
        @Bean
        FilterRegistrationBean<VisitFilter> freshetVisitFilter(
                ObjectProvider<Node> node, FreshetProperties properties) {
            // Filters are made before the server starts, which is too early for the node's data source and meters.
            FilterRegistrationBean<VisitFilter> registration = new FilterRegistrationBean<>(new VisitFilter(
                    SingletonSupplier.of(node::getObject), properties.readYourWrites() ? carrier(properties) : null));
            // After Boot's character encoding, and before anything that could open a session or read a cache.
            registration.setOrder(Ordered.HIGHEST_PRECEDENCE + 10);
            return registration;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @ConditionalOnBooleanProperty("freshet.read-your-writes")
    static final class Reactive {
        @Bean
        VersionWebFilter freshetVersionWebFilter(Node node, FreshetProperties properties) {
            return new VersionWebFilter(node, carrier(properties));
        }
    }
}
