package io.freshet.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.freshet.FreshetException;
import io.freshet.log.Namespace;
import io.freshet.redis.RedisKeys.Place;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Waits;
import io.freshet.shared.Buckets;
import io.freshet.shared.Sweep;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.slf4j.LoggerFactory;

/**
 * The sweeper's side of Redis, on connections of its own, so that no read queues behind a sweep.
 *
 * <p>A call fails only if no bucket answers, so that a dead shard does not hold up the others. Once it answers again,
 * its buckets show as left behind.
 */
public final class RedisBuckets implements Buckets {

    private static final Duration LIMIT = Duration.ofSeconds(5);

    private final Redis redis;
    private final Namespace namespace;
    private final Map<Shard, StatefulRedisConnection<byte[], byte[]>> connections = new HashMap<>();
    private final Outage outage = new Outage(LoggerFactory.getLogger(RedisBuckets.class), "Sweeping part of Redis");

    public RedisBuckets(Redis redis, Namespace namespace) {
        this.redis = redis;
        this.namespace = namespace;
    }

    @Override
    public OptionalLong sweep(Sweep sweep, boolean restartBehind) {
        RedisKeys log = new RedisKeys(namespace, sweep.logId());
        List<byte[]> range = List.of(
                Script.argument(sweep.from()), Script.argument(sweep.to()), Script.argument(restartBehind ? 1 : 0));
        List<List<byte[]>> keys = new ArrayList<>();
        List<List<byte[]>> arguments = new ArrayList<>();
        for (int bucket = 0; bucket < RedisKeys.BUCKETS; bucket++) {
            keys.add(new ArrayList<>(List.of(log.mark(bucket))));
            arguments.add(new ArrayList<>(range));
        }
        sweep.keys().forEach((cache, versions) -> {
            String prefix = RedisKeys.cachePrefix(cache);
            versions.forEach((key, version) -> {
                Place place = log.entry(prefix, key);
                keys.get(place.bucket()).add(place.key());
                arguments.get(place.bucket()).add(Script.argument(version));
            });
        });
        return inEachBucket((commands, bucket) -> Script.SWEEP.run(
                        commands,
                        keys.get(bucket).toArray(byte[][]::new),
                        arguments.get(bucket).toArray(byte[][]::new)))
                .stream()
                .mapToLong(Long::longValue)
                .filter(through -> through < sweep.to())
                .min();
    }

    @Override
    public void forget(long logId) {
        RedisKeys log = new RedisKeys(namespace, logId);
        inEachBucket((commands, bucket) -> commands.unlink(log.mark(bucket)).toCompletableFuture());
    }

    /** Returns the answers of the buckets that gave one. */
    private List<Long> inEachBucket(
            BiFunction<RedisAsyncCommands<byte[], byte[]>, Integer, CompletableFuture<Long>> command) {
        Map<Shard, List<Integer>> owners = usableOwners();
        List.copyOf(connections.keySet()).stream()
                .filter(shard -> !owners.containsKey(shard))
                .forEach(this::disconnect);
        Map<Shard, List<CompletableFuture<Long>>> replies = new HashMap<>();
        owners.forEach((shard, buckets) -> replies.put(shard, send(shard, buckets, command)));
        return answers(replies);
    }

    private Map<Shard, List<Integer>> usableOwners() {
        Map<Shard, List<Integer>> owners = new HashMap<>();
        for (int bucket = 0; bucket < RedisKeys.BUCKETS; bucket++) {
            Shard shard = redis.shard(bucket);
            if (shard != null && shard.commands() != null) {
                owners.computeIfAbsent(shard, owner -> new ArrayList<>()).add(bucket);
            }
        }
        return owners;
    }

    private List<CompletableFuture<Long>> send(
            Shard shard,
            List<Integer> buckets,
            BiFunction<RedisAsyncCommands<byte[], byte[]>, Integer, CompletableFuture<Long>> command) {
        try {
            RedisAsyncCommands<byte[], byte[]> commands =
                    connections.computeIfAbsent(shard, Shard::connect).async();
            return buckets.stream()
                    .map(bucket -> command.apply(commands, bucket).orTimeout(LIMIT.toMillis(), MILLISECONDS))
                    .toList();
        } catch (RuntimeException e) {
            return List.of(CompletableFuture.failedFuture(e));
        }
    }

    private List<Long> answers(Map<Shard, List<CompletableFuture<Long>>> replies) {
        List<Long> answers = new ArrayList<>();
        Set<Shard> failing = new HashSet<>();
        RuntimeException failure = null;
        for (Map.Entry<Shard, List<CompletableFuture<Long>>> ofShard : replies.entrySet()) {
            for (CompletableFuture<Long> reply : ofShard.getValue()) {
                try {
                    answers.add(Waits.result(reply, LIMIT, "sweep Redis"));
                } catch (FreshetException e) {
                    failure = e;
                    if (!Refusals.isRedirection(e)) {
                        failing.add(ofShard.getKey());
                    }
                }
            }
        }
        failing.forEach(this::disconnect);
        if (answers.isEmpty()) {
            throw failure != null ? failure : new FreshetException("No primary of Redis can be used");
        }
        if (failure != null) {
            outage.failed(failure);
        } else if (answers.size() == RedisKeys.BUCKETS) {
            outage.succeeded();
        }
        return answers;
    }

    private void disconnect(Shard shard) {
        StatefulRedisConnection<byte[], byte[]> connection = connections.remove(shard);
        if (connection != null) {
            connection.close();
        }
    }
}
