package io.freshet.benchmarks.contenders;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.redisson.Redisson;
import org.redisson.api.RMap;
import org.redisson.api.RedissonClient;
import org.redisson.api.options.LocalCachedMapOptions;
import org.redisson.client.codec.BaseCodec;
import org.redisson.client.protocol.Decoder;
import org.redisson.client.protocol.Encoder;
import org.redisson.config.Config;

/** {@code RLocalCachedMap} with its own LRU and objects as keys, cleared on a reconnect. Entries have no TTL in Redis. */
final class RedissonCaches implements Caches {
    private final RedissonClient client;
    private final int l1Entries;

    /** Public, since Redisson copies it by reflection. */
    public static final class KryoCodec extends BaseCodec {
        @Override
        public Decoder<Object> getValueDecoder() {
            return (buffer, state) -> KryoBytes.decode(ByteBufUtil.getBytes(buffer));
        }

        @Override
        public Encoder getValueEncoder() {
            return value -> Unpooled.wrappedBuffer(KryoBytes.encode(value));
        }
    }

    RedissonCaches(String redis, int l1Entries) {
        this.l1Entries = l1Entries;
        Config config = new Config().setCodec(new KryoCodec());
        config.useSingleServer().setAddress(redis);
        client = Redisson.create(config);
    }

    @Override
    public <K> ProductCache<K> open(String name, Class<K> keyType) {
        RMap<K, Product> map = l1Entries == Replica.NO_L1
                ? client.getMap(name)
                : client.getLocalCachedMap(LocalCachedMapOptions.<K, Product>name(name)
                        .cacheSize(l1Entries)
                        .evictionPolicy(LocalCachedMapOptions.EvictionPolicy.LRU)
                        .timeToLive(ProductCache.TTL)
                        .useObjectAsCacheKey(true)
                        .reconnectionStrategy(LocalCachedMapOptions.ReconnectionStrategy.CLEAR));
        return new PeerCache<>() {
            @Override
            public Product get(K key, Function<K, Product> loader) {
                Product cached = map.get(key);
                return cached != null ? cached : map.computeIfAbsent(key, loader);
            }

            @Override
            public Map<K, Product> getAll(Set<K> keys) {
                return map.getAll(keys);
            }

            @Override
            public void preload(Map<K, Product> products) {
                map.putAll(products);
            }

            @Override
            @SuppressWarnings("unchecked") // Redisson's generic varargs.
            void remove(K key) {
                map.fastRemove(key);
            }
        };
    }

    @Override
    public void close() {
        client.shutdown(0, 1, SECONDS);
    }
}
