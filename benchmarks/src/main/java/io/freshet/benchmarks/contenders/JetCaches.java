package io.freshet.benchmarks.contenders;

import com.alicp.jetcache.Cache;
import com.alicp.jetcache.SimpleCacheManager;
import com.alicp.jetcache.anno.CacheConsts;
import com.alicp.jetcache.anno.CacheType;
import com.alicp.jetcache.embedded.CaffeineCacheBuilder;
import com.alicp.jetcache.redis.lettuce.JetCacheCodec;
import com.alicp.jetcache.redis.lettuce.RedisLettuceCacheBuilder;
import com.alicp.jetcache.template.CacheBuilderTemplate;
import com.alicp.jetcache.template.NotifyMonitorInstaller;
import com.alicp.jetcache.template.QuickConfig;
import io.lettuce.core.RedisClient;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Caffeine and Lettuce, with {@code syncLocal} and penetration protection. Keys are not converted to JSON. */
final class JetCaches implements Caches {
    private final RedisClient client;
    private final SimpleCacheManager manager = new SimpleCacheManager();
    private final int l1Entries;

    @SuppressWarnings("unchecked") // JetCache's codec is a raw type.
    JetCaches(String redis, int l1Entries) {
        this.l1Entries = l1Entries;
        client = RedisClient.create(redis);
        RedisLettuceCacheBuilder<?> remote = RedisLettuceCacheBuilder.createRedisLettuceCacheBuilder()
                .redisClient(client)
                .pubSubConnection(client.connectPubSub(new JetCacheCodec()))
                .broadcastChannel("jetcache")
                .keyPrefix("jetcache:")
                .valueEncoder(KryoBytes::encode)
                .valueDecoder(KryoBytes::decode);
        CacheBuilderTemplate template = new CacheBuilderTemplate(
                true,
                Map.of(CacheConsts.DEFAULT_AREA, CaffeineCacheBuilder.createCaffeineCacheBuilder()),
                Map.of(CacheConsts.DEFAULT_AREA, remote));
        template.getCacheMonitorInstallers().add(new NotifyMonitorInstaller(area -> template.getCacheBuilder(1, area)));
        manager.setCacheBuilderTemplate(template);
    }

    @Override
    public <K> ProductCache<K> open(String name, Class<K> keyType) {
        Cache<K, Product> cache = manager.getOrCreateCache(QuickConfig.newBuilder(name)
                .cacheType(l1Entries == Replica.NO_L1 ? CacheType.REMOTE : CacheType.BOTH)
                .localLimit(l1Entries)
                .expire(ProductCache.TTL)
                .syncLocal(l1Entries != Replica.NO_L1)
                .build());
        return new PeerCache<>() {
            @Override
            public Product get(K key, Function<K, Product> loader) {
                return cache.computeIfAbsent(key, loader);
            }

            @Override
            public Map<K, Product> getAll(Set<K> keys) {
                return cache.getAll(keys);
            }

            @Override
            public void preload(Map<K, Product> products) {
                cache.putAll(products);
            }

            @Override
            void remove(K key) {
                cache.remove(key);
            }
        };
    }

    @Override
    public void close() {
        manager.close();
        client.shutdown();
    }
}
