package io.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.MisconfigurationException;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Scheduler;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One primary, with its own clock and the connection that readers share. The connection is withheld from them while the
 * primary fails, so that they pay one timeout and not one each.
 *
 * <p>Any thread may use it and report a failure. Only the watching loop connects, closes and hands it out again.
 */
final class Shard implements AutoCloseable {

    static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);
    static final Duration RETRY_INTERVAL = Duration.ofMillis(250);

    private static final Logger LOG = LoggerFactory.getLogger(Shard.class);

    private final Address address;
    private final Connector connector;
    private final RedisURI access;
    private final Clock clock;
    private final Outage outage;
    private final Outage writes;

    private volatile List<byte[][]> unusedKeys = List.of();
    private volatile Scheduler.@Nullable Loop watch;
    private volatile @Nullable StatefulRedisConnection<byte[], byte[]> connection;
    private volatile @Nullable Line usable;
    private volatile long redisMillisAtOrigin;
    private volatile boolean exercised;

    /** The connection that readers share. */
    record Line(RedisAsyncCommands<byte[], byte[]> commands, MergedReads reads) {}

    Shard(Address address, Connector connector, RedisURI access, Clock clock) {
        this.address = address;
        this.connector = connector;
        this.access = access;
        this.clock = clock;
        outage = new Outage(LOG, "Using Redis at " + address);
        writes = new Outage(LOG, "Writing to Redis at " + address);
    }

    /** Gives the checks keys that this primary owns and that never exist, in groups that one command may name. */
    void checkWith(List<byte[][]> groups) {
        unusedKeys = groups;
    }

    /** The first check, on the caller's thread and before {@link #watch}. Only a misconfiguration is thrown. */
    void checkAtStart() {
        try {
            check();
        } catch (MisconfigurationException e) {
            throw e;
        } catch (RuntimeException e) {
            outage.failed(e);
        }
    }

    void watch(Scheduler scheduler) {
        watch = scheduler.repeat("redis-" + address, () -> {
            try {
                check();
                return CHECK_INTERVAL;
            } catch (RuntimeException e) {
                outage.failed(e);
                return RETRY_INTERVAL;
            }
        });
    }

    /** Returns null while the primary fails. */
    @Nullable
    RedisAsyncCommands<byte[], byte[]> commands() {
        Line line = usable;
        return line == null ? null : line.commands();
    }

    /** Returns null while the primary fails. */
    @Nullable
    Line line() {
        return usable;
    }

    /** Opens a connection that the caller owns. */
    StatefulRedisConnection<byte[], byte[]> connect() {
        return connector.connect(address, access, ByteArrayCodec.INSTANCE);
    }

    /** The same, for a subscription. */
    StatefulRedisPubSubConnection<byte[], byte[]> connectToListen() {
        return connector.connectToListen(address, access);
    }

    /** This primary's own time. No other machine's wall clock, not even another shard's, is compared with it. */
    long redisMillis() {
        return redisMillisAtOrigin + NANOSECONDS.toMillis(clock.nanos());
    }

    /** Withholds the connection until the next check succeeds. */
    void failed(Throwable failure) {
        if (Refusals.isRedirection(failure)) {
            return;
        }
        usable = null;
        outage.failed(failure);
        Scheduler.Loop loop = watch;
        if (loop != null) {
            loop.wake();
        }
    }

    /** A primary that refuses writes, as a full one does, still answers reads. */
    void wrote(@Nullable Throwable failure) {
        if (failure == null) {
            writes.succeeded();
        } else if (!Refusals.isRedirection(failure)) {
            writes.failed(failure);
        }
    }

    /** Throws unless the primary is usable. Not to be called once it is watched. */
    void check() {
        try {
            StatefulRedisConnection<byte[], byte[]> current = connection;
            if (current == null) {
                current = connect();
                connection = current;
                exercised = false;
            }
            probe(current.sync());
            List<byte[]> time = current.sync().time();
            long millis = number(time.get(0)) * 1000 + number(time.get(1)) / 1000;
            redisMillisAtOrigin = millis - NANOSECONDS.toMillis(clock.nanos());
            usable = new Line(current.async(), new MergedReads(current));
            outage.succeeded();
        } catch (RuntimeException e) {
            drop();
            throw Refusals.explain(address, e);
        }
    }

    /** Any one of its slots will do, since some may have left or be leaving before the routes show it. */
    private void probe(RedisCommands<byte[], byte[]> redis) {
        RuntimeException gone = null;
        boolean leaving = false;
        for (byte[][] keys : unusedKeys) {
            try {
                if (!exercised) {
                    Rights.exercise(redis, keys);
                    exercised = true;
                }
                // A write that changes nothing. A demoted primary, or one that is still loading, refuses it.
                redis.unlink(keys[0]);
                return;
            } catch (RuntimeException e) {
                if (!Refusals.isRedirection(e)) {
                    throw e;
                }
                leaving |= Refusals.isMigration(e);
                gone = e;
            }
        }
        if (gone != null && !leaving) {
            throw gone;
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
        Scheduler.Loop loop = watch;
        if (loop != null) {
            loop.close();
        }
        drop();
    }
}
