package io.freshet.redis;

import io.freshet.MisconfigurationException;
import io.freshet.runtime.Outage;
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
import io.lettuce.core.protocol.ProtocolVersion;
import java.nio.CharBuffer;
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
                .protocolVersion(ProtocolVersion.RESP2)
                .pingBeforeActivateConnection(false)
                .requestQueueSize(MAX_QUEUED_COMMANDS)
                // Callers bound their own waits, which saves a timer for each command.
                .timeoutOptions(TimeoutOptions.create())
                .socketOptions(
                        SocketOptions.builder().connectTimeout(CONNECT_LIMIT).build())
                .sslOptions(ssl)
                .build());
        try {
            logIn(uri);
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

    /** Step by step, since Lettuce may report a refusal in its own handshake as a closed connection. */
    private void logIn(RedisURI uri) {
        RedisURI anonymous = RedisURI.Builder.redis(uri.getHost(), uri.getPort())
                .withSsl(uri)
                .withTimeout(CONNECT_LIMIT)
                .build();
        RedisCredentials credentials =
                uri.getCredentialsProvider().resolveCredentials().block(CONNECT_LIMIT);
        try (StatefulRedisConnection<String, String> connection = client.connect(anonymous)) {
            RedisCommands<String, String> redis = connection.sync();
            if (credentials != null && credentials.hasPassword()) {
                CharBuffer password = CharBuffer.wrap(credentials.getPassword());
                var unused = credentials.hasUsername()
                        ? redis.auth(credentials.getUsername(), password)
                        : redis.auth(password);
            }
            if (uri.getDatabase() != 0) {
                redis.select(uri.getDatabase());
            }
            redis.time();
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
