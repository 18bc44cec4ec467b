package io.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.runtime.Clock;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Scheduler;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The connection that a node's readers share, withheld from them while Redis fails, so that they pay one timeout and
 * not one each.
 *
 * <p>Any thread may use it and report a failure. Only the watching loop connects, closes and hands it out again.
 */
final class WatchedConnection implements AutoCloseable {

    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(250);

    private final Redis redis;
    private final byte[] unusedKey;
    private final Clock clock;
    private final Outage outage = new Outage(LoggerFactory.getLogger(WatchedConnection.class), "Reading from Redis");
    private final Scheduler.Loop watch;

    private volatile @Nullable StatefulRedisConnection<byte[], byte[]> connection;
    private volatile @Nullable RedisAsyncCommands<byte[], byte[]> usable;
    private volatile long redisMillisAtOrigin;

    WatchedConnection(Redis redis, byte[] unusedKey, Clock clock, Scheduler scheduler) {
        this.redis = redis;
        this.unusedKey = unusedKey;
        this.clock = clock;
        check();
        watch = scheduler.repeat("redis", this::check);
    }

    /** Returns null while Redis fails. */
    @Nullable
    RedisAsyncCommands<byte[], byte[]> commands() {
        return usable;
    }

    /** Redis's own time. No other machine's wall clock is ever compared with it. */
    long redisMillis() {
        return redisMillisAtOrigin + NANOSECONDS.toMillis(clock.nanos());
    }

    void failed(Throwable failure) {
        usable = null;
        outage.failed(failure);
        watch.wake();
    }

    private Duration check() {
        StatefulRedisConnection<byte[], byte[]> current = connection;
        try {
            if (current == null) {
                current = redis.connect();
                connection = current;
            }
            // A write that changes nothing. A demoted primary, or one that is still loading, refuses it.
            current.sync().unlink(unusedKey);
            List<byte[]> time = current.sync().time();
            long millis = number(time.get(0)) * 1000 + number(time.get(1)) / 1000;
            redisMillisAtOrigin = millis - NANOSECONDS.toMillis(clock.nanos());
            usable = current.async();
            outage.succeeded();
            return CHECK_INTERVAL;
        } catch (RuntimeException e) {
            outage.failed(e);
            drop();
            return RETRY_INTERVAL;
        }
    }

    private static long number(byte[] digits) {
        return Long.parseLong(new String(digits, UTF_8));
    }

    private void drop() {
        usable = null;
        StatefulRedisConnection<byte[], byte[]> dropped = connection;
        connection = null;
        if (dropped != null) {
            dropped.close();
        }
    }

    @Override
    public void close() {
        watch.close();
        drop();
    }
}
