package io.freshet.redis;

import io.freshet.log.Namespace;
import io.freshet.redis.RedisKeys.Place;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Pace;
import io.freshet.runtime.Scheduler;
import io.freshet.runtime.Waits;
import io.freshet.shared.Entry;
import io.freshet.shared.SharedEntries;
import io.lettuce.core.KeyValue;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.slf4j.LoggerFactory;

/** A node's side of Redis. */
public final class RedisEntries implements SharedEntries, AutoCloseable {

    private static final Duration READ_LIMIT = Duration.ofMillis(250);
    private static final Duration READ_LIMIT_PER_KEY = Duration.ofNanos(50_000);

    /** Fills that Redis has not answered yet. Past this they are dropped. */
    private static final int MAX_UNANSWERED_BYTES = 64 * 1024 * 1024;

    private static final int FILL_OVERHEAD_BYTES = 2048;

    private final Namespace namespace;
    private final WatchedConnection connection;
    private final Semaphore fillBytes = new Semaphore(MAX_UNANSWERED_BYTES);
    private final Outage fills = new Outage(LoggerFactory.getLogger(RedisEntries.class), "Writing to Redis");
    private volatile RedisKeys names;

    public RedisEntries(Redis redis, Namespace namespace, Clock clock, Scheduler scheduler) {
        this.namespace = namespace;
        // No log has the id 0, so these names are never in use.
        this.names = new RedisKeys(namespace, 0);
        this.connection = new WatchedConnection(redis, names.mark(0), clock, scheduler);
    }

    public boolean isAvailable() {
        return connection.commands() != null;
    }

    @Override
    public CompletableFuture<Map<String, Found>> read(long logId, String cache, List<String> keys, Pace pace) {
        RedisAsyncCommands<byte[], byte[]> redis = connection.commands();
        if (redis == null) {
            return CompletableFuture.completedFuture(Map.of());
        }
        RedisKeys log = names(logId);
        String prefix = RedisKeys.cachePrefix(cache);
        List<Place> places = keys.stream().map(key -> log.entry(prefix, key)).toList();
        List<byte[]> wanted = new ArrayList<>(places.size() + 1);
        places.forEach(place -> wanted.add(place.key()));
        // The entries come first, so no mark has index 0.
        int[] markIndex = new int[RedisKeys.BUCKETS];
        for (Place place : places) {
            if (markIndex[place.bucket()] == 0) {
                markIndex[place.bucket()] = wanted.size();
                wanted.add(log.mark(place.bucket()));
            }
        }
        CompletableFuture<List<KeyValue<byte[], byte[]>>> reply =
                redis.mget(wanted.toArray(byte[][]::new)).toCompletableFuture();
        Duration limit = READ_LIMIT.plus(READ_LIMIT_PER_KEY.multipliedBy(keys.size()));
        return pace.until(reply, limit.toNanos()).thenApply(answered -> {
            try {
                return found(keys, places, markIndex, Waits.result(reply, Duration.ZERO, "read from Redis"));
            } catch (RuntimeException e) {
                connection.failed(e);
                return Map.of();
            }
        });
    }

    private Map<String, Found> found(
            List<String> keys, List<Place> places, int[] markIndex, List<KeyValue<byte[], byte[]>> values) {
        long now = connection.redisMillis();
        Map<String, Found> found = new HashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            Entry entry = EntryFormat.decode(values.get(i).getValueOrElse(null), now);
            if (entry != null) {
                byte[] mark = values.get(markIndex[places.get(i).bucket()]).getValueOrElse(null);
                found.put(keys.get(i), new Found(entry, EntryFormat.decodeMark(mark)));
            }
        }
        return found;
    }

    @Override
    public void fill(long logId, String cache, String key, Entry entry) {
        RedisAsyncCommands<byte[], byte[]> redis = connection.commands();
        if (redis == null) {
            return;
        }
        byte[] bytes = EntryFormat.encode(entry, connection.redisMillis());
        int cost = bytes.length + FILL_OVERHEAD_BYTES;
        if (!fillBytes.tryAcquire(cost)) {
            return;
        }
        RedisKeys log = names(logId);
        Place place = log.entry(RedisKeys.cachePrefix(cache), key);
        byte[][] keys = {log.mark(place.bucket()), place.key()};
        var unused = Script.FILL
                .run(redis, keys, Script.argument(entry.asOf()), bytes, Script.argument(entry.ttlMillis()))
                .whenComplete((stored, failure) -> {
                    fillBytes.release(cost);
                    if (failure == null) {
                        fills.succeeded();
                    } else {
                        fills.failed(failure);
                    }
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

    @Override
    public void close() {
        connection.close();
    }
}
