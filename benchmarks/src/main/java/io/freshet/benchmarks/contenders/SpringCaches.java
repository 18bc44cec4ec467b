package io.freshet.benchmarks.contenders;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;

/** {@code RedisCache} on Lettuce, without its lock on the whole cache. It has no L1 and no batches. */
final class SpringCaches implements Caches {
    private static final RedisSerializer<Object> KRYO = new RedisSerializer<>() {
        @Override
        public byte[] serialize(@Nullable Object value) {
            return KryoBytes.encode(requireNonNull(value));
        }

        @Override
        public Object deserialize(byte @Nullable [] bytes) {
            return KryoBytes.decode(requireNonNull(bytes));
        }
    };

    private final LettuceConnectionFactory connections;
    private final RedisCacheManager manager;

    SpringCaches(String redis) {
        connections = new LettuceConnectionFactory(LettuceConnectionFactory.createRedisConfiguration(redis));
        connections.start();
        manager = RedisCacheManager.builder(connections)
                .cacheDefaults(RedisCacheConfiguration.defaultCacheConfig()
                        .entryTtl(ProductCache.TTL)
                        .serializeValuesWith(SerializationPair.fromSerializer(KRYO)))
                .build();
    }

    @Override
    public <K> ProductCache<K> open(String name, Class<K> keyType) {
        Cache cache = requireNonNull(manager.getCache(name));
        return new PeerCache<>() {
            @Override
            public Product get(K key, Function<K, Product> loader) {
                Product product = cache.get(key, Product.class);
                if (product == null) {
                    product = loader.apply(key);
                    cache.put(key, product);
                }
                return product;
            }

            @Override
            public Map<K, Product> getAll(Set<K> keys) {
                Map<K, Product> found = new HashMap<>();
                keys.forEach(key -> found.put(key, requireNonNull(cache.get(key, Product.class))));
                return found;
            }

            @Override
            public void preload(Map<K, Product> products) {
                products.forEach(cache::putIfAbsent);
            }

            @Override
            void remove(K key) {
                cache.evict(key);
            }
        };
    }

    @Override
    public void close() {
        connections.destroy();
    }
}
