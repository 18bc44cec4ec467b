package io.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Maps;
import io.freshet.log.Namespace;
import io.freshet.redis.RedisKeys.Place;
import io.freshet.runtime.Futures;
import io.freshet.runtime.Pace;
import io.freshet.shared.Entry;
import io.freshet.shared.LockRequest;
import io.freshet.shared.SharedEntries;
import io.freshet.shared.Shelf;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A node's side of Redis. */
public final class RedisEntries implements SharedEntries {

    private static final long READ_LIMIT = Duration.ofMillis(250).toNanos();
    private static final long READ_LIMIT_PER_KEY = 50_000;

    /** Writes that Redis has not answered yet. Past this they are dropped. */
    private static final int MAX_UNANSWERED_BYTES = 64 * 1024 * 1024;

    private static final int WRITE_OVERHEAD_BYTES = 2048;

    private final Redis redis;
    private final Namespace namespace;
    private final Semaphore writeBytes = new Semaphore(MAX_UNANSWERED_BYTES);

    /** Names this node as a lock's holder. */
    private final byte[] token = HexFormat.of()
            .toHexDigits(UUID.randomUUID().getLeastSignificantBits())
            .getBytes(UTF_8);

    private volatile RedisKeys names;

    public RedisEntries(Redis redis, Namespace namespace) {
        this.redis = redis;
        this.namespace = namespace;
        this.names = RedisKeys.unused(namespace);
    }

    @Override
    public CompletableFuture<Map<String, Found>> read(
            Shelf shelf, List<String> keys, @Nullable LockRequest locks, Pace pace) {
        List<BatchRead> batches = batches(names(shelf.logId()), RedisKeys.cachePrefix(shelf.cache()), keys);
        if (batches.isEmpty()) {
            return completedFuture(Map.of());
        }
        CompletableFuture<?>[] replies = new CompletableFuture<?>[batches.size()];
        Arrays.setAll(replies, i -> batches.get(i).send(locks, shelf.fingerprint(), token));
        long limit = READ_LIMIT + READ_LIMIT_PER_KEY * keys.size();
        // Not thenApply: the pace fails if its executor refuses the work.
        return pace.until(replies.length == 1 ? replies[0] : CompletableFuture.allOf(replies), limit)
                .handle((answered, refused) -> {
                    Map<String, Found> found = Maps.newHashMapWithExpectedSize(keys.size());
                    batches.forEach(batch -> batch.collect(found));
                    return found;
                });
    }

    /** Leaves out the keys of shards that are failing. */
    private List<BatchRead> batches(RedisKeys log, String cachePrefix, List<String> keys) {
        List<BatchRead> batches = new ArrayList<>();
        @Nullable BatchRead[] byGroup = new BatchRead[redis.groups()];
        for (String key : keys) {
            Place place = log.entry(cachePrefix, key);
            Shard shard = redis.shard(place.bucket());
            Shard.Line line = shard == null ? null : shard.line();
            if (shard != null && line != null) {
                int group = redis.group(place.bucket());
                BatchRead batch = byGroup[group];
                if (batch == null || batch.isFull()) {
                    batch = new BatchRead(shard, line, group, log);
                    byGroup[group] = batch;
                    batches.add(batch);
                }
                batch.add(key, place);
            }
        }
        return batches;
    }

    @Override
    public void fill(Shelf shelf, String key, Entry entry) {
        int bytes = entry.content().bytes().length
                + entry.tags().stream().mapToInt(String::length).sum();
        var unused = write(
                shelf,
                key,
                bytes,
                (commands, place, now) -> Script.FILL.run(
                        commands,
                        new byte[][] {names(shelf.logId()).mark(place.bucket()), place.key()},
                        Script.argument(entry.asOf()),
                        EntryFormat.encode(entry, now),
                        Script.argument(entry.ttlMillis() + shelf.lingerMillis()),
                        RedisKeys.lockSuffix(shelf.fingerprint()),
                        token));
    }

    @Override
    public void keep(Shelf shelf, String key, Entry entry, long leastAsOf) {
        var unused = write(
                shelf,
                key,
                0,
                (commands, place, now) -> Script.KEEP.run(
                        commands,
                        new byte[][] {names(shelf.logId()).mark(place.bucket()), place.key()},
                        Script.argument(entry.asOf()),
                        EntryFormat.encode(entry, now),
                        Script.argument(entry.ttlMillis()),
                        Script.argument(leastAsOf)));
    }

    @Override
    public void unlock(Shelf shelf, String key, long uselessMillis) {
        var unused = write(
                shelf,
                key,
                0,
                (commands, place, now) -> Script.UNLOCK.run(
                        commands,
                        new byte[][] {RedisKeys.concat(place.key(), RedisKeys.lockSuffix(shelf.fingerprint()))},
                        token,
                        Script.argument(uselessMillis)));
    }

    @Override
    public CompletableFuture<Long> extend(Shelf shelf, String key, long ttlMillis) {
        return write(
                shelf,
                key,
                0,
                (commands, place, now) -> Script.EXTEND.run(
                        commands,
                        new byte[][] {place.key()},
                        EntryFormat.fingerprint(shelf.fingerprint()),
                        Script.argument(now),
                        Script.argument(ttlMillis),
                        Script.argument(shelf.lingerMillis())));
    }

    private interface Command {
        CompletableFuture<Long> send(RedisAsyncCommands<byte[], byte[]> commands, Place place, long redisMillis);
    }

    /** Yields zero for a write that is dropped or fails. */
    private CompletableFuture<Long> write(Shelf shelf, String key, int bytes, Command command) {
        Place place = names(shelf.logId()).entry(RedisKeys.cachePrefix(shelf.cache()), key);
        Shard shard = redis.shard(place.bucket());
        RedisAsyncCommands<byte[], byte[]> commands = shard == null ? null : shard.commands();
        int cost = bytes + WRITE_OVERHEAD_BYTES;
        if (shard == null || commands == null || !writeBytes.tryAcquire(cost)) {
            return completedFuture(0L);
        }
        return Futures.attempt(() -> command.send(commands, place, shard.redisMillis()))
                .handle((answer, failure) -> {
                    writeBytes.release(cost);
                    shard.wrote(failure);
                    return failure == null ? answer : 0L;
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
