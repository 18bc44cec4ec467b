package io.freshet.redis;

import io.lettuce.core.RedisURI;

/** Where one Redis process listens. */
record Address(String host, int port) {

    static Address of(RedisURI uri) {
        return new Address(uri.getHost(), uri.getPort());
    }

    @Override
    public String toString() {
        return host + ':' + port;
    }
}
