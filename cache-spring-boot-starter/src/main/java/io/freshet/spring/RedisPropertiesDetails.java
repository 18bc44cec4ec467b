package io.freshet.spring;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.MisconfigurationException;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisURI;
import io.lettuce.core.internal.HostAndPort;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.DataRedisProperties;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.util.StringUtils;

/**
 * Reads {@code spring.data.redis.*}. Boot's own reader exists only beside Spring Data Redis, which the starter leaves
 * out, and it does not tell that a {@code rediss:} URL asks for TLS.
 */
final class RedisPropertiesDetails implements DataRedisConnectionDetails {

    private final DataRedisProperties properties;
    private final SslBundles bundles;
    private final @Nullable RedisURI url;

    RedisPropertiesDetails(DataRedisProperties properties, SslBundles bundles) {
        this.properties = properties;
        this.bundles = bundles;
        this.url = StringUtils.hasText(properties.getUrl()) ? parse(properties.getUrl()) : null;
    }

    /** Whether these are Boot's reading of the properties, and not a container's or the application's own. */
    static boolean replaces(DataRedisConnectionDetails details) {
        return details.getClass().getPackageName().equals(DataRedisProperties.class.getPackageName());
    }

    private static RedisURI parse(String url) {
        try {
            if (url.matches("rediss?://.*")) {
                return RedisURI.create(url);
            }
        } catch (IllegalArgumentException | IllegalStateException quotesThePassword) {
            // Reported below, without it.
        }
        throw new MisconfigurationException(
                "spring.data.redis.url is malformed.",
                "Write it as redis://user:password@host:port/database, or with rediss:// for TLS.");
    }

    /** A URL's credentials are constants, so this does not wait. */
    private static RedisCredentials credentials(RedisURI url) {
        return requireNonNull(url.getCredentialsProvider().resolveCredentials().block());
    }

    @Override
    public @Nullable String getUsername() {
        return url == null ? properties.getUsername() : credentials(url).getUsername();
    }

    @Override
    public @Nullable String getPassword() {
        if (url == null) {
            return properties.getPassword();
        }
        return credentials(url).hasPassword() ? new String(credentials(url).getPassword()) : null;
    }

    @Override
    public @Nullable SslBundle getSslBundle() {
        DataRedisProperties.Ssl ssl = properties.getSsl();
        if (ssl.isEnabled() && StringUtils.hasLength(ssl.getBundle())) {
            return bundles.getBundle(ssl.getBundle());
        }
        return ssl.isEnabled() || (url != null && url.isSsl()) ? SslBundle.systemDefault() : null;
    }

    @Override
    public Standalone getStandalone() {
        return url == null
                ? Standalone.of(properties.getHost(), properties.getPort(), properties.getDatabase())
                : Standalone.of(url.getHost(), url.getPort(), url.getDatabase());
    }

    @Override
    public @Nullable Sentinel getSentinel() {
        DataRedisProperties.Sentinel sentinel = properties.getSentinel();
        if (sentinel == null) {
            return null;
        }
        if (!StringUtils.hasText(sentinel.getMaster())) {
            throw new MisconfigurationException(
                    "The Sentinels' name for the primary is not given.", "Set spring.data.redis.sentinel.master.");
        }
        return new SentinelDetails(
                getStandalone().getDatabase(),
                sentinel.getMaster(),
                nodes(sentinel.getNodes()),
                sentinel.getUsername(),
                sentinel.getPassword());
    }

    @Override
    public @Nullable Cluster getCluster() {
        DataRedisProperties.Cluster cluster = properties.getCluster();
        return cluster == null ? null : () -> nodes(cluster.getNodes());
    }

    @Override
    public @Nullable MasterReplica getMasterReplica() {
        DataRedisProperties.Masterreplica servers = properties.getMasterreplica();
        return servers == null ? null : () -> nodes(servers.getNodes());
    }

    private static List<Node> nodes(@Nullable List<String> addresses) {
        try {
            return requireNonNullElse(addresses, List.<String>of()).stream()
                    .map(HostAndPort::parseCompat)
                    .map(address -> new Node(address.getHostText(), address.getPort()))
                    .toList();
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new MisconfigurationException(
                    "A list of nodes under spring.data.redis is malformed.", "Write each node as host:port.");
        }
    }

    private record SentinelDetails(
            int getDatabase,
            String getMaster,
            List<Node> getNodes,
            @Nullable String getUsername,
            @Nullable String getPassword)
            implements Sentinel {}
}
