package io.freshet.spring;

import io.freshet.MisconfigurationException;
import io.freshet.setup.RedisServers;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails.Cluster;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails.Node;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails.Sentinel;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails.Standalone;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.util.StringUtils;

/** Boot's Redis settings in Lettuce's terms. Freshet has its own client, and leaves the application's as it is. */
final class RedisAddress {

    private final DataRedisConnectionDetails details;
    private final @Nullable SslBundle bundle;

    RedisAddress(DataRedisConnectionDetails details) {
        this.details = details;
        this.bundle = details.getSslBundle();
    }

    /** As in Boot, Sentinel comes before Cluster, and both before a single address. */
    RedisServers servers() {
        Sentinel sentinel = details.getSentinel();
        if (sentinel != null) {
            return RedisServers.single(throughSentinels(sentinel), ssl());
        }
        Cluster cluster = details.getCluster();
        if (cluster != null) {
            return RedisServers.cluster(
                    uris("cluster", cluster.getNodes(), details.getUsername(), details.getPassword()), ssl());
        }
        Standalone server = details.getStandalone();
        if (server == null || details.getMasterReplica() != null) {
            throw new MisconfigurationException(
                    "Freshet cannot tell the primary from a fixed list of Redis servers.",
                    "Set spring.data.redis.host and port to the primary, or use Sentinel or Cluster.");
        }
        RedisURI.Builder uri =
                RedisURI.Builder.redis(server.getHost(), server.getPort()).withDatabase(server.getDatabase());
        return RedisServers.single(secured(uri, details.getUsername(), details.getPassword()), ssl());
    }

    private RedisURI throughSentinels(Sentinel sentinel) {
        RedisURI.Builder uri =
                RedisURI.builder().withSentinelMasterId(sentinel.getMaster()).withDatabase(sentinel.getDatabase());
        uris("sentinel", sentinel.getNodes(), sentinel.getUsername(), sentinel.getPassword())
                .forEach(uri::withSentinel);
        return secured(uri, details.getUsername(), details.getPassword());
    }

    private List<RedisURI> uris(String kind, List<Node> nodes, @Nullable String username, @Nullable String password) {
        if (nodes.isEmpty()) {
            throw new MisconfigurationException(
                    "No Redis " + kind + " node is given.", "Set spring.data.redis." + kind + ".nodes.");
        }
        return nodes.stream()
                .map(node -> secured(RedisURI.Builder.redis(node.host(), node.port()), username, password))
                .toList();
    }

    private RedisURI secured(RedisURI.Builder uri, @Nullable String username, @Nullable String password) {
        if (password != null && StringUtils.hasLength(username)) {
            uri.withAuthentication(username, password);
        } else if (StringUtils.hasLength(password)) {
            uri.withPassword(password.toCharArray());
        }
        return uri.withSsl(bundle != null).build();
    }

    private SslOptions ssl() {
        if (bundle == null) {
            return SslOptions.create();
        }
        SslOptions.Builder ssl = SslOptions.builder()
                .keyManager(bundle.getManagers().getKeyManagerFactory())
                .trustManager(bundle.getManagers().getTrustManagerFactory());
        String[] ciphers = bundle.getOptions().getCiphers();
        if (ciphers != null) {
            ssl.cipherSuites(ciphers);
        }
        String[] protocols = bundle.getOptions().getEnabledProtocols();
        if (protocols != null) {
            ssl.protocols(protocols);
        }
        return ssl.build();
    }
}
