package io.freshet.benchmarks;

import com.alicp.jetcache.anno.CacheType;
import com.alicp.jetcache.anno.Cached;
import io.freshet.benchmarks.contenders.Product;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.cache.annotation.Cacheable;

/** Cached methods, annotated for Spring and for JetCache. Each application enables one of the two. */
public class Catalogue {
    static final int ENTRIES = 10_000;

    private static final int TTL_SECONDS = 3600;

    /** The data of a product, which a caller could change. */
    public static final class Bean {
        public long id;
        public String name;
        public String description;
        public BigDecimal price;
        public Instant changed;
        public List<String> labels;

        Bean(Product product) {
            id = product.id();
            name = product.name();
            description = product.description();
            price = product.price();
            changed = product.changed();
            labels = new ArrayList<>(product.labels());
        }
    }

    public record Query(long id) {}

    private final AtomicLong loads = new AtomicLong();

    public long loads() {
        return loads.get();
    }

    private Product load(long id) {
        loads.incrementAndGet();
        return Product.of(id);
    }

    @Cacheable("default")
    @Cached(cacheType = CacheType.LOCAL, localLimit = 2 * ENTRIES, expire = TTL_SECONDS)
    public Product byDefaultKey(Long id) {
        return load(id);
    }

    @Cacheable(cacheNames = "argument", key = "#id")
    @Cached(key = "#id", cacheType = CacheType.LOCAL, localLimit = 2 * ENTRIES, expire = TTL_SECONDS)
    public Product byArgument(Long id) {
        return load(id);
    }

    @Cacheable(cacheNames = "property", key = "#query.id")
    @Cached(key = "#query.id", cacheType = CacheType.LOCAL, localLimit = 2 * ENTRIES, expire = TTL_SECONDS)
    public Product byProperty(Query query) {
        return load(query.id());
    }

    @Cacheable("pair")
    @Cached(cacheType = CacheType.LOCAL, localLimit = 2 * ENTRIES, expire = TTL_SECONDS)
    public Product byPair(String tenant, Long id) {
        return load(id);
    }

    @Cacheable("bean")
    @Cached(cacheType = CacheType.LOCAL, localLimit = 2 * ENTRIES, expire = TTL_SECONDS)
    public Bean bean(Long id) {
        return new Bean(load(id));
    }
}
