package io.freshet.spring.cache;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Locale;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import reactor.core.publisher.Mono;

/** What a test of Spring's contract runs on. Passing on Spring's own interceptor shows that it expects the right thing. */
enum Provider {
    SPRING_ON_CAFFEINE {
        @Override
        ConfigurableApplicationContext context() {
            return Reference.CONTEXT;
        }

        @Override
        void settle() {}
    },
    FRESHET {
        @Override
        ConfigurableApplicationContext context() {
            return TwoNodes.a.context;
        }

        @Override
        void settle() {
            TwoNodes.a.catchUp();
        }
    };

    abstract ConfigurableApplicationContext context();

    abstract void settle();

    <T> T create(Class<T> type) {
        return App.create(context(), type);
    }

    Cache cache(String name) {
        return context().getBean(CacheManager.class).getCache(name);
    }

    /** The beans that annotations name. */
    static class Beans {
        @Bean
        KeyGenerator firstArgument() {
            return (target, method, arguments) -> arguments[0];
        }

        @Bean
        KeyGenerator wholeCall() {
            return (target, method, arguments) -> new SimpleKey(target.getClass(), method, arguments);
        }

        @Bean
        CacheResolver byFirstArgument(CacheManager caches) {
            return call -> List.of(caches.getCache((String) call.getArgs()[0]));
        }

        @Bean
        Locale turkish() {
            return Locale.forLanguageTag("tr");
        }

        @Bean
        Multiplying multiplying() {
            return new Multiplying();
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Times {
        int value();
    }

    /** It binds an argument, which takes the invocation from a thread-local. */
    @Aspect
    static class Multiplying {
        @Around("@annotation(times)")
        public Object multiply(ProceedingJoinPoint call, Times times) throws Throwable {
            return ((Mono<?>) call.proceed()).map(value -> (Integer) value * times.value());
        }
    }

    @EnableCaching(order = 0)
    @EnableAspectJAutoProxy(proxyTargetClass = true)
    static class Reference {
        static final ConfigurableApplicationContext CONTEXT =
                new AnnotationConfigApplicationContext(Reference.class, Beans.class);

        @Bean
        CacheManager cacheManager() {
            CaffeineCacheManager caches = new CaffeineCacheManager();
            caches.setCaffeine(Caffeine.newBuilder().executor(Runnable::run));
            caches.setAsyncCacheMode(true);
            return caches;
        }
    }
}
