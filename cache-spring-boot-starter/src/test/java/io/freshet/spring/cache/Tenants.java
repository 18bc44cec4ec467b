package io.freshet.spring.cache;

import java.util.List;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.TaskDecorator;

/** Two thread-locals, of which the application's decorator carries only one to other threads. */
class Tenants {
    static final ThreadLocal<String> CARRIED = new ThreadLocal<>();
    static final ThreadLocal<String> LEFT = new ThreadLocal<>();

    /** For key expressions. */
    public static final class Current {
        public String carried() {
            return CARRIED.get();
        }

        public String left() {
            return LEFT.get();
        }
    }

    @Bean
    Current tenant() {
        return new Current();
    }

    @Bean
    TaskDecorator carrying() {
        return task -> {
            String tenant = CARRIED.get();
            return () -> {
                CARRIED.set(tenant);
                try {
                    task.run();
                } finally {
                    CARRIED.remove();
                }
            };
        };
    }

    @Bean
    CacheResolver byLeftTenant(CacheManager caches) {
        return call -> List.of(caches.getCache(LEFT.get() == null ? "no-tenant" : "moved"));
    }
}
