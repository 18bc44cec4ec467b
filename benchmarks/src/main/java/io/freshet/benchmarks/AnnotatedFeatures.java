package io.freshet.benchmarks;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.benchmarks.contenders.Product;
import io.freshet.spring.annotation.CacheEvictEach;
import io.freshet.spring.annotation.CacheEvictTags;
import io.freshet.spring.annotation.CacheFilter;
import io.freshet.spring.annotation.CacheTags;
import io.freshet.spring.annotation.CacheableEach;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.transaction.annotation.Transactional;

/** Each feature by annotation. No method reads a database, so the times are Freshet's own. */
@EnableCaching
public class AnnotatedFeatures {
    private List<Product> value = List.of();

    public void use(List<Product> given) {
        value = given;
    }

    @Cacheable("annotated")
    public List<Product> get(Object id) {
        return value;
    }

    @Cacheable("annotated")
    public CompletableFuture<List<Product>> getAsync(Object id) {
        return completedFuture(value);
    }

    @Cacheable("annotated")
    @CacheTags("'all'")
    public List<Product> getTagged(Object id) {
        return value;
    }

    @Cacheable("annotated-l2")
    public List<Product> getFromRedis(Object id) {
        return value;
    }

    @CacheableEach(cache = "annotated")
    public Map<Object, List<Product>> getAll(Collection<Object> ids) {
        return FeatureTimes.each(ids, value);
    }

    @CacheableEach(cache = "annotated-l2")
    public Map<Object, List<Product>> getAllFromRedis(Collection<Object> ids) {
        return FeatureTimes.each(ids, value);
    }

    @Cacheable("annotated-filtered")
    @CacheFilter("existing")
    public @Nullable Product getFiltered(Object id) {
        return null;
    }

    @Cacheable("annotated-timed")
    public List<Product> getWithTimeout(Object id) {
        return value;
    }

    @Transactional
    @CachePut(cacheNames = "annotated", key = "#id")
    public List<Product> put(Object id) {
        return value;
    }

    @Transactional
    @CacheEvict("annotated")
    public void evict(Object id) {}

    @Transactional
    @CacheEvictEach(cache = "annotated", keys = "#ids")
    public void evictAll(Collection<Object> ids) {}

    @Transactional
    @CacheEvictTags("'all'")
    public void evictTag() {}

    @Transactional
    @CacheEvict(cacheNames = "annotated", allEntries = true)
    public void clear() {}
}
