package io.freshet.benchmarks.contenders;

import static java.util.Objects.requireNonNull;

import io.freshet.Freshet;
import io.freshet.FreshetCache;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The typed API with the default codec. */
record FreshetCaches(Freshet freshet) implements Caches {
    @Override
    public <K> ProductCache<K> open(String name, Class<K> keyType) {
        return new Cache<>(freshet.cache(name, keyType, Product.class));
    }

    private record Cache<K>(FreshetCache<K, Product> cache) implements ProductCache<K> {
        @Override
        public Product get(K key, Function<K, Product> loader) {
            return requireNonNull(cache.get(key, loader));
        }

        @Override
        public Map<K, Product> getAll(Set<K> keys) {
            return cache.getAll(keys, missing -> Map.of());
        }

        @Override
        public void preload(Map<K, Product> products) {
            cache.getAll(products.keySet(), missing -> products);
        }

        @Override
        public void invalidate(K key) {
            cache.invalidate(key);
        }
    }
}
