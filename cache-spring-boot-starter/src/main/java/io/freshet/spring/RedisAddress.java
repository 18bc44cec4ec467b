package io.freshet.spring;

import io.freshet.MisconfigurationException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails.Standalone;
import org.springframework.boot.data.redis.autoconfigure.DataRedisProperties;
import org.springframework.boot.ssl.SslBundle;

/** Boot's Redis settings in Lettuce's terms. Freshet has its own client, and leaves the application's as it is. */
record RedisAddress(RedisURI uri, SslOptions ssl) {

    static RedisAddress of(DataRedisConnectionDetails details, DataRedisProperties properties) {
        Standalone server = details.getStandalone();
        if (server == null
                || details.getSentinel() != null
                || details.getCluster() != null
                || details.getMasterReplica() != null) {
            throw new MisconfigurationException(
                    "Freshet connects to a single Redis address, not to Sentinel, Cluster or a list of replicas.",
                    "Set spring.data.redis.host and port to the primary, or to a proxy in front of it.");
        }
        SslBundle bundle = details.getSslBundle();
        String url = properties.getUrl();
        RedisURI.Builder uri = RedisURI.Builder.redis(server.getHost(), server.getPort())
                .withDatabase(server.getDatabase())
                .withSsl(bundle != null || (url != null && url.startsWith("rediss:")));
        String username = details.getUsername();
        String password = details.getPassword();
        if (password != null && username != null && !username.isEmpty()) {
            uri.withAuthentication(username, password);
        } else if (password != null && !password.isEmpty()) {
            uri.withPassword(password.toCharArray());
        }
        return new RedisAddress(uri.build(), bundle == null ? SslOptions.create() : ssl(bundle));
    }

    private static SslOptions ssl(SslBundle bundle) {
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
