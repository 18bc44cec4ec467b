package io.freshet.setup;

import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.util.List;

/**
 * How to reach Redis.
 *
 * @param uris some of a cluster's nodes, or else one server. The first gives the credentials and TLS mode for all.
 */
public record RedisServers(List<RedisURI> uris, boolean cluster, SslOptions ssl) {

    /** One primary, at the URI's address or wherever the URI's Sentinels say. */
    public static RedisServers single(RedisURI uri, SslOptions ssl) {
        return new RedisServers(List.of(uri), false, ssl);
    }

    public static RedisServers cluster(List<RedisURI> nodes, SslOptions ssl) {
        return new RedisServers(List.copyOf(nodes), true, ssl);
    }
}
