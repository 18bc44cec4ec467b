package io.freshet.redis;

import io.freshet.log.Namespace;
import io.freshet.redis.RedisKeys.Place;
import io.freshet.runtime.Pace;
import io.freshet.shared.Entry;
import io.freshet.shared.SharedEntries;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/** A node's side of Redis. */
public final class RedisEntries implements SharedEntries {

    private static final Duration READ_LIMIT = Duration.ofMillis(250);
    private static final Duration READ_LIMIT_PER_KEY = Duration.ofNanos(50_000);

    /** Fills that Redis has not answered yet. Past this they are dropped. */
    private static final int MAX_UNANSWERED_BYTES = 64 * 1024 * 1024;

    private static final int FILL_OVERHEAD_BYTES = 2048;

    private final Redis redis;
    private final Namespace namespace;
    private final Semaphore fillBytes = new Semaphore(MAX_UNANSWERED_BYTES);
    private volatile RedisKeys names;

    public RedisEntries(Redis redis, Namespace namespace) {
        this.redis = redis;
        this.namespace = namespace;
        this.names = RedisKeys.unused(namespace);
    }

    @Override
    public CompletableFuture<Map<String, Found>> read(long logId, String cache, List<String> keys, Pace pace) {
        Collection<BatchRead> batches = batches(names(logId), RedisKeys.cachePrefix(cache), keys);
        if (batches.isEmpty()) {
            return CompletableFuture.completedFuture(Map.of());
        }
        CompletableFuture<?> replies =
                CompletableFuture.allOf(batches.stream().map(BatchRead::send).toArray(CompletableFuture<?>[]::new));
        Duration limit = READ_LIMIT.plus(READ_LIMIT_PER_KEY.multipliedBy(keys.size()));
        // Not thenApply: the pace fails if its executor refuses the work.
        return pace.until(replies, limit.toNanos()).handle((answered, refused) -> {
            Map<String, Found> found = new HashMap<>();
            batches.forEach(batch -> batch.collect(found));
            return found;
        });
    }

    /** Leaves out the keys of shards that are failing. */
    private Collection<BatchRead> batches(RedisKeys log, String cachePrefix, List<String> keys) {
        Map<Integer, BatchRead> byGroup = new HashMap<>();
        for (String key : keys) {
            Place place = log.entry(cachePrefix, key);
            Shard shard = redis.shard(place.bucket());
            RedisAsyncCommands<byte[], byte[]> commands = shard == null ? null : shard.commands();
            if (shard != null && commands != null) {
                byGroup.computeIfAbsent(redis.group(place.bucket()), group -> new BatchRead(shard, commands, log))
                        .add(key, place);
            }
        }
        return byGroup.values();
    }

    @Override
    public void fill(long logId, String cache, String key, Entry entry) {
        RedisKeys log = names(logId);
        Place place = log.entry(RedisKeys.cachePrefix(cache), key);
        Shard shard = redis.shard(place.bucket());
        RedisAsyncCommands<byte[], byte[]> commands = shard == null ? null : shard.commands();
        if (shard == null || commands == null) {
            return;
        }
        byte[] bytes = EntryFormat.encode(entry, shard.redisMillis());
        int cost = bytes.length + FILL_OVERHEAD_BYTES;
        if (!fillBytes.tryAcquire(cost)) {
            return;
        }
        byte[][] keys = {log.mark(place.bucket()), place.key()};
        var unused = Script.FILL
                .run(commands, keys, Script.argument(entry.asOf()), bytes, Script.argument(entry.ttlMillis()))
                .whenComplete((stored, failure) -> {
                    fillBytes.release(cost);
                    shard.filled(failure);
                });
    }

    private RedisKeys names(long logId) {
        RedisKeys current = names;
        if (current.logId() != logId) {
            current = new RedisKeys(namespace, logId);
            names = current;
        }
        return current;
    }
}
