package io.freshet.spring.cache;

import io.freshet.KeyScan;
import io.freshet.node.KeyFilter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.springframework.beans.factory.BeanFactory;

/**
 * An application's Bloom filters, one for each cache and {@link KeyScan} bean.
 *
 * <p>Thread-safe. A method may be resolved while beans are still being made, so no scan looks for its bean before
 * {@link #start}.
 */
final class ScannedFilters {
    private record Scanned(SpringCache cache, String bean) {}

    private final BeanFactory beans;
    private final Map<Scanned, KeyFilter> filters = new ConcurrentHashMap<>();
    private final CountDownLatch started = new CountDownLatch(1);

    ScannedFilters(BeanFactory beans) {
        this.beans = beans;
    }

    boolean isScan(String bean) {
        return beans.containsBean(bean) && beans.isTypeMatch(bean, KeyScan.class);
    }

    KeyFilter of(SpringCache cache, String bean) {
        KeyScan<Object> canonical = each -> {
            started.await();
            KeyScan<?> scan = beans.getBean(bean, KeyScan.class);
            scan.forEach(key -> each.accept(CacheKey.of(key).canonical()));
        };
        return filters.computeIfAbsent(new Scanned(cache, bean), same -> cache.tiers.newFilter(canonical));
    }

    void start() {
        started.countDown();
    }
}
