package io.freshet.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.freshet.MisconfigurationException;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.nio.CharBuffer;
import java.time.Duration;
import java.util.function.Function;

/** Opens connections that refuse at once what they cannot send, and never send a command again. Thread-safe. */
final class Connector implements AutoCloseable {

    /** For connecting, and for each synchronous command. */
    private static final Duration LIMIT = Duration.ofSeconds(2);

    private static final int MAX_QUEUED_COMMANDS = 50_000;
    private static final int MOST_COMMANDS_IN_A_WRITE = 256;

    /** Commands that are waiting together leave in one write. None waits for others. */
    private final ClientResources resources = ClientResources.builder()
            .nettyCustomizer(new NettyCustomizer() {
                @Override
                public void afterChannelInitialized(Channel channel) {
                    channel.pipeline().addFirst(new FlushConsolidationHandler(MOST_COMMANDS_IN_A_WRITE, true));
                }
            })
            .build();

    private final RedisClient client = RedisClient.create(resources);

    Connector(SslOptions ssl) {
        client.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .protocolVersion(ProtocolVersion.RESP2)
                .pingBeforeActivateConnection(false)
                .requestQueueSize(MAX_QUEUED_COMMANDS)
                // Callers bound their own waits, which saves a timer for each command.
                .timeoutOptions(TimeoutOptions.create())
                .socketOptions(SocketOptions.builder().connectTimeout(LIMIT).build())
                .sslOptions(ssl)
                .build());
    }

    /**
     * @param access gives the TLS mode, the credentials and the database; its own address is ignored
     * @throws MisconfigurationException if the server refuses them, or is not trusted
     */
    <T> StatefulRedisConnection<T, T> connect(Address address, RedisURI access, RedisCodec<T, T> codec) {
        return open(address, access, uri -> client.connect(codec, uri));
    }

    StatefulRedisPubSubConnection<byte[], byte[]> connectToListen(Address address, RedisURI access) {
        return open(address, access, uri -> client.connectPubSub(ByteArrayCodec.INSTANCE, uri));
    }

    private <C extends StatefulRedisConnection<?, ?>> C open(
            Address address, RedisURI access, Function<RedisURI, C> dial) {
        RedisURI anonymous = RedisURI.Builder.redis(address.host(), address.port())
                .withSsl(access)
                .withTimeout(LIMIT)
                .build();
        try {
            C connection = dial.apply(anonymous);
            try {
                logIn(connection.sync(), access);
                return connection;
            } catch (RuntimeException e) {
                connection.close();
                throw e;
            }
        } catch (RuntimeException e) {
            throw Refusals.explain(address, e);
        }
    }

    /** Step by step, since Lettuce may report a refusal in its own handshake as a closed connection. */
    private static void logIn(RedisCommands<?, ?> redis, RedisURI access) {
        RedisCredentials credentials =
                access.getCredentialsProvider().resolveCredentials().block(LIMIT);
        if (credentials != null && credentials.hasPassword()) {
            CharBuffer password = CharBuffer.wrap(credentials.getPassword());
            var unused =
                    credentials.hasUsername() ? redis.auth(credentials.getUsername(), password) : redis.auth(password);
        }
        if (access.getDatabase() != 0) {
            redis.select(access.getDatabase());
        }
    }

    /** Also closes every connection. */
    @Override
    public void close() {
        client.shutdown(Duration.ZERO, LIMIT);
        resources.shutdown(0, LIMIT.toMillis(), MILLISECONDS).awaitUninterruptibly(LIMIT.toMillis());
    }
}
