package io.freshet.benchmarks.contenders;

import static java.util.Objects.requireNonNull;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.config.InMemoryFormat;
import com.hazelcast.config.NearCacheConfig;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.nio.serialization.compact.CompactReader;
import com.hazelcast.nio.serialization.compact.CompactSerializer;
import com.hazelcast.nio.serialization.compact.CompactWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A client whose near cache holds objects, with a Compact serializer. It loads under the key's lock. */
final class HazelcastCaches implements Caches {
    private final HazelcastInstance client;

    HazelcastCaches(String address, int l1Entries) {
        ClientConfig config = new ClientConfig().setProperty("hazelcast.logging.type", "none");
        config.getNetworkConfig().addAddress(address).getAutoDetectionConfig().setEnabled(false);
        config.getSerializationConfig().getCompactSerializationConfig().addSerializer(new Compact());
        if (l1Entries != Replica.NO_L1) {
            NearCacheConfig near = new NearCacheConfig("*")
                    .setInMemoryFormat(InMemoryFormat.OBJECT)
                    .setTimeToLiveSeconds((int) ProductCache.TTL.toSeconds());
            near.getEvictionConfig().setSize(l1Entries);
            config.addNearCacheConfig(near);
        }
        client = HazelcastClient.newHazelcastClient(config);
    }

    @Override
    public <K> ProductCache<K> open(String name, Class<K> keyType) {
        IMap<K, Product> map = client.getMap(name);
        return new PeerCache<>() {
            @Override
            public Product get(K key, Function<K, Product> loader) {
                Product cached = map.get(key);
                return cached != null ? cached : load(key, loader);
            }

            private Product load(K key, Function<K, Product> loader) {
                map.lock(key);
                try {
                    Product product = map.get(key);
                    if (product == null) {
                        product = loader.apply(key);
                        map.set(key, product);
                    }
                    return product;
                } finally {
                    map.unlock(key);
                }
            }

            @Override
            public Map<K, Product> getAll(Set<K> keys) {
                return map.getAll(keys);
            }

            @Override
            public void preload(Map<K, Product> products) {
                map.setAll(products);
                map.getAll(products.keySet());
            }

            @Override
            void remove(K key) {
                map.delete(key);
            }
        };
    }

    @Override
    public void close() {
        client.shutdown();
    }

    private static final class Compact implements CompactSerializer<Product> {
        @Override
        public Product read(CompactReader in) {
            return new Product(
                    in.readInt64("id"),
                    requireNonNull(in.readString("name")),
                    requireNonNull(in.readString("description")),
                    requireNonNull(in.readDecimal("price")),
                    Instant.ofEpochSecond(in.readInt64("seconds"), in.readInt32("nanos")),
                    List.of(requireNonNull(in.readArrayOfString("labels"))));
        }

        @Override
        public void write(CompactWriter out, Product product) {
            out.writeInt64("id", product.id());
            out.writeString("name", product.name());
            out.writeString("description", product.description());
            out.writeDecimal("price", product.price());
            Instant changed = product.changed();
            out.writeInt64("seconds", changed.getEpochSecond());
            out.writeInt32("nanos", changed.getNano());
            out.writeArrayOfString("labels", product.labels().toArray(String[]::new));
        }

        @Override
        public String getTypeName() {
            return "product";
        }

        @Override
        public Class<Product> getCompactClass() {
            return Product.class;
        }
    }
}
