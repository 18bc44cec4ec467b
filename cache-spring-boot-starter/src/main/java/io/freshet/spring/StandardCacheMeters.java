package io.freshet.spring;

import io.freshet.spring.cache.SpringCache;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.cache.CacheMeterBinder;

/** The {@code cache.*} meters, tagged as Boot tags other providers'. Prometheus wants one set of tag keys for a name. */
final class StandardCacheMeters extends CacheMeterBinder<SpringCache> {
    private final SpringCache cache;

    StandardCacheMeters(SpringCache cache) {
        super(cache, cache.getName(), Tags.of("cache.manager", "freshet", "name", cache.getName()));
        this.cache = cache;
    }

    @Override
    protected Long size() {
        return cache.statistics().size();
    }

    @Override
    protected long hitCount() {
        return cache.statistics().hits();
    }

    @Override
    protected Long missCount() {
        return cache.statistics().misses();
    }

    @Override
    protected Long evictionCount() {
        return cache.statistics().evictions();
    }

    @Override
    protected long putCount() {
        return cache.statistics().puts();
    }

    @Override
    protected void bindImplementationSpecificMetrics(MeterRegistry registry) {
        // The node registers the freshet.* meters itself.
    }
}
