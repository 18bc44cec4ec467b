package io.freshet.spring.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportResource;

/** What an application may already have when it adds the starter. */
class ExistingSetUpsTest extends TwoNodes {
    static class Secrets extends Counted {
        @Cacheable("secrets")
        public String secret(long id) {
            return run("secret");
        }
    }

    static class Permissions {
        static final AtomicBoolean ALLOWED = new AtomicBoolean(true);

        @Bean
        static Advisor permissions() {
            NameMatchMethodPointcutAdvisor advisor = new NameMatchMethodPointcutAdvisor((MethodInterceptor) call -> {
                if (!ALLOWED.get()) {
                    throw new SecurityException();
                }
                return call.proceed();
            });
            advisor.setMappedName("secret");
            return advisor;
        }
    }

    @ImportResource("classpath:caching.xml")
    @EnableAutoConfiguration(exclude = KafkaAutoConfiguration.class)
    static class InXmlWithoutBootsKafka {}

    @Test
    void aHitDoesNotPassByAnAdvisorThatCameFirst() {
        try (App app = another(Permissions.class)) {
            Secrets secrets = app.create(Secrets.class);
            long id = newId();
            secrets.secret(id);

            Permissions.ALLOWED.set(false);

            assertThatThrownBy(() -> secrets.secret(id)).isInstanceOf(SecurityException.class);
        }
    }

    @Test
    void cachingMayBeEnabledInXmlAndBootsKafkaLeftOut() {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(
                        InXmlWithoutBootsKafka.class, Secrets.class)
                .web(WebApplicationType.NONE)
                .properties(settings())
                .run()) {
            Secrets secrets = context.getBean(Secrets.class);
            long id = newId();

            List.of(1, 2).forEach(call -> secrets.secret(id));

            assertThat(secrets.runs()).isOne();
            assertThat(announced("secrets")).isEmpty();
        }
    }

    @Test
    void putIfAbsentAfterAMissCountsFromThatMiss() {
        Cache cache = a.cache("absent");
        long id = newId();
        assertThat(cache.get(id)).isNull();
        b.cache("absent").evict(id);
        settle();

        cache.putIfAbsent(id, "loaded before the eviction");

        assertThat(cache.get(id)).isNull();
    }
}
