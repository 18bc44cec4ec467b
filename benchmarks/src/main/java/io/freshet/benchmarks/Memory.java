package io.freshet.benchmarks;

import io.freshet.benchmarks.contenders.Contender;
import io.freshet.benchmarks.contenders.Product;
import io.freshet.benchmarks.contenders.ProductCache;
import io.freshet.benchmarks.contenders.Replica;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.lang.management.ManagementFactory;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What 30,000 entries add to the heap after a full collection, and to Redis. Both include the key and the value. */
final class Memory {
    private static final int ENTRIES = 30_000;

    private Memory() {}

    static void run(Contender contender) {
        String address = "redis://127.0.0.1:" + System.getProperty("spring.data.redis.port");
        try (Replica replica = new Replica(contender, 2 * ENTRIES);
                RedisClient client = RedisClient.create(address)) {
            RedisCommands<String, String> redis = client.connect().sync();
            // The first cache loads classes and grows buffers.
            ProductCache<Long> first = filled(replica, "warm", ENTRIES / 10);
            long heap = heap();
            long shared = used(redis);
            ProductCache<Long> second = filled(replica, "shop", ENTRIES);
            Trial.report("In L1, bytes", (heap() - heap) / (double) ENTRIES);
            if (contender != Contender.CAFFEINE && contender != Contender.HAZELCAST) {
                Trial.report("In Redis, bytes", (used(redis) - shared) / (double) ENTRIES);
            }
            // Only now may they be collected.
            Stream.of(first, second).forEach(cache -> cache.get(0L, Workload::noLoad));
        }
    }

    /** Each value has a description of its own, as one that was decoded has. */
    private static ProductCache<Long> filled(Replica replica, String name, int entries) {
        ProductCache<Long> cache = replica.open(name, Long.class);
        for (int pass = 0; pass < 2; pass++) {
            LongStream.range(0, entries)
                    .forEach(id -> cache.get(id, same -> Product.of(same).copy()));
        }
        return cache;
    }

    private static long heap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static long used(RedisCommands<String, String> redis) {
        return Long.parseLong(redis.info("memory").replaceFirst("(?s).*?used_memory:(\\d+).*", "$1"));
    }
}
