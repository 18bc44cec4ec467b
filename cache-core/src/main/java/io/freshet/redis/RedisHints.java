package io.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.FreshetException;
import io.freshet.log.Namespace;
import io.freshet.runtime.Futures;
import io.freshet.runtime.Outage;
import io.freshet.runtime.Scheduler;
import io.freshet.shared.Hints;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hints on one channel of the first bucket's primary. They are sent only while the subscription stands, so a Redis user
 * without these rights causes one warning and no hints.
 *
 * <p>Any thread may send or listen. Only the loop connects and disconnects, until it is closed.
 */
public final class RedisHints implements Hints, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RedisHints.class);
    private static final int MAX_UNANSWERED = 1000;
    private static final Duration REST_AFTER_REFUSAL = Duration.ofMinutes(1);

    private final Redis redis;
    private final byte[] channel;
    private final List<Consumer<byte[]>> listeners = new CopyOnWriteArrayList<>();
    private final Semaphore unanswered = new Semaphore(MAX_UNANSWERED);
    private final Outage listening = new Outage(LOG, "Listening for hints");
    private final Outage sending = new Outage(LOG, "Sending hints");
    private final Scheduler.Loop loop;
    private volatile @Nullable Shard subscribedAt;
    private volatile @Nullable StatefulRedisPubSubConnection<byte[], byte[]> connection;

    public RedisHints(Redis redis, Namespace namespace, Scheduler scheduler) {
        this.redis = redis;
        this.channel = ("freshet:" + namespace.name() + ":hints").getBytes(UTF_8);
        this.loop = scheduler.repeat("hints", this::keepSubscribed);
    }

    @Override
    public void send(byte[] hint) {
        Shard shard = subscribedAt;
        RedisAsyncCommands<byte[], byte[]> commands = shard == null ? null : shard.commands();
        if (commands == null || !unanswered.tryAcquire()) {
            return;
        }
        var unused = Futures.attempt(() -> commands.publish(channel, hint).toCompletableFuture())
                .whenComplete((receivers, failure) -> {
                    unanswered.release();
                    if (failure == null) {
                        sending.succeeded();
                    } else {
                        sending.failed(failure);
                    }
                });
    }

    @Override
    public void listen(Consumer<byte[]> listener) {
        listeners.add(listener);
    }

    @SuppressWarnings("ReferenceEquality")
    private Duration keepSubscribed() {
        Shard shard = redis.shard(0);
        if (shard != subscribedAt) {
            disconnect();
        }
        if (shard == null || shard.commands() == null) {
            return Shard.RETRY_INTERVAL;
        }
        try {
            // Again at each turn, since only an answer shows that the connection is alive.
            connected(shard).sync().subscribe(channel);
            subscribedAt = shard;
            listening.succeeded();
            return Shard.CHECK_INTERVAL;
        } catch (RuntimeException e) {
            disconnect();
            boolean refused = Refusals.lacksRight(e);
            listening.failed(refused ? new FreshetException(Rights.ADVICE_FOR_HINTS) : e);
            return refused ? REST_AFTER_REFUSAL : Shard.RETRY_INTERVAL;
        }
    }

    private StatefulRedisPubSubConnection<byte[], byte[]> connected(Shard shard) {
        StatefulRedisPubSubConnection<byte[], byte[]> current = connection;
        if (current == null) {
            current = shard.connectToListen();
            current.addListener(new RedisPubSubAdapter<>() {
                @Override
                public void message(byte[] from, byte[] hint) {
                    listeners.forEach(listener -> listener.accept(hint));
                }
            });
            connection = current;
        }
        return current;
    }

    private void disconnect() {
        subscribedAt = null;
        StatefulRedisPubSubConnection<byte[], byte[]> dropped = connection;
        connection = null;
        if (dropped != null) {
            dropped.close();
        }
    }

    @Override
    public void close() {
        loop.close();
        disconnect();
    }
}
