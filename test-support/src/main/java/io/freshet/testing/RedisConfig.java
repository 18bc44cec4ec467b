package io.freshet.testing;

import java.util.List;

/** How Redis is set up, on either backend: it writes to disk only when told to. */
record RedisConfig(int port) {
    List<String> arguments(String bindAddress) {
        return List.of("--bind", bindAddress, "--port", Integer.toString(port), "--save", "", "--appendonly", "no");
    }
}
