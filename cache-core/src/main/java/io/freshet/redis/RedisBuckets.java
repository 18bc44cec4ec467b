package io.freshet.redis;

import io.freshet.log.Namespace;
import io.freshet.redis.RedisKeys.Place;
import io.freshet.runtime.Waits;
import io.freshet.shared.Buckets;
import io.freshet.shared.Sweep;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The sweeper's side of Redis, on a connection of its own, so that no read queues behind a sweep. */
public final class RedisBuckets implements Buckets {

    private static final Duration LIMIT = Duration.ofSeconds(5);

    private final Redis redis;
    private final Namespace namespace;
    private @Nullable StatefulRedisConnection<byte[], byte[]> connection;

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

    private List<Long> inEachBucket(
            BiFunction<RedisAsyncCommands<byte[], byte[]>, Integer, CompletableFuture<Long>> command) {
        StatefulRedisConnection<byte[], byte[]> current = connection != null ? connection : redis.connect();
        connection = current;
        try {
            List<CompletableFuture<Long>> answers = IntStream.range(0, RedisKeys.BUCKETS)
                    .mapToObj(bucket -> command.apply(current.async(), bucket))
                    .toList();
            Waits.result(CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new)), LIMIT, "sweep Redis");
            return answers.stream().map(CompletableFuture::join).toList();
        } catch (RuntimeException e) {
            connection = null;
            current.close();
            throw e;
        }
    }
}
