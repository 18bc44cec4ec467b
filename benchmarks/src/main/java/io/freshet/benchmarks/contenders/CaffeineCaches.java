package io.freshet.benchmarks.contenders;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** With a size and a TTL, and no statistics. */
record CaffeineCaches(int entries) implements Caches {
    @Override
    public <K> ProductCache<K> open(String name, Class<K> keyType) {
        Cache<K, Product> cache = Caffeine.newBuilder()
                .maximumSize(entries)
                .expireAfterWrite(ProductCache.TTL)
                .build();
        return new PeerCache<>() {
            @Override
            public Product get(K key, Function<K, Product> loader) {
                return cache.get(key, loader);
            }

            @Override
            public Map<K, Product> getAll(Set<K> keys) {
                return cache.getAllPresent(keys);
            }

            @Override
            public void preload(Map<K, Product> products) {
                cache.putAll(products);
            }

            @Override
            void remove(K key) {
                cache.invalidate(key);
            }
        };
    }
}
