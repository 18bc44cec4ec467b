package io.freshet.redis;

import io.freshet.MisconfigurationException;
import io.freshet.runtime.Outage;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Redis client of Freshet's own, which refuses at once what it cannot send and never sends a command again. */
public final class Redis implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Redis.class);
    private static final Duration CONNECT_LIMIT = Duration.ofSeconds(2);
    private static final int MAX_QUEUED_COMMANDS = 50_000;
    private static final Pattern REFUSAL = Pattern.compile("^(NOAUTH|WRONGPASS|NOPERM|ERR (AUTH|DB index))");

    private final RedisClient client;

    /**
     * Checks the credentials, if Redis can be reached.
     *
     * @throws MisconfigurationException if Redis refuses them
     */
    public Redis(RedisURI uri, SslOptions ssl) {
        uri.setTimeout(CONNECT_LIMIT);
        client = RedisClient.create(uri);
        client.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .requestQueueSize(MAX_QUEUED_COMMANDS)
                // Callers bound their own waits, which saves a timer for each command.
                .timeoutOptions(TimeoutOptions.create())
                .socketOptions(
                        SocketOptions.builder().connectTimeout(CONNECT_LIMIT).build())
                .sslOptions(ssl)
                .build());
        try (StatefulRedisConnection<byte[], byte[]> connection = connect()) {
            connection.sync().time();
        } catch (RuntimeException e) {
            Throwable cause = Outage.rootCause(e);
            if (REFUSAL.matcher(String.valueOf(cause.getMessage())).find()
                    || cause instanceof GeneralSecurityException) {
                client.shutdown();
                throw new MisconfigurationException(
                        "Redis refuses the connection: " + cause.getMessage(),
                        "Check the user, password, database and TLS settings under spring.data.redis.");
            }
            LOG.warn("Redis cannot be reached. Reads go without it until it can: {}", cause.toString());
        }
    }

    StatefulRedisConnection<byte[], byte[]> connect() {
        return client.connect(ByteArrayCodec.INSTANCE);
    }

    /** Also closes every connection. */
    @Override
    public void close() {
        client.shutdown(Duration.ZERO, CONNECT_LIMIT);
    }
}
