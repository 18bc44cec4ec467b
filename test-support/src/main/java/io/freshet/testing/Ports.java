package io.freshet.testing;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Hands out TCP ports on 127.0.0.1.
 *
 * <p>A port is claimed by holding the UDP port of the same number until the JVM ends. That keeps other JVMs away,
 * whoever owns them, even while the port's server is down, and leaves nothing behind.
 */
public final class Ports {
    static final String HOST = "127.0.0.1";

    // Below the ephemeral ranges of Linux and macOS, so that no outgoing connection takes a stopped server's port.
    private static final int FIRST = 20_000;
    private static final int COUNT = 10_000;

    private static final List<DatagramSocket> claims = new ArrayList<>();

    private Ports() {}

    /** Returns a port that nothing listens on and that was not handed out before. */
    public static synchronized int free() {
        int offset = ThreadLocalRandom.current().nextInt(COUNT);
        for (int i = 0; i < COUNT; i++) {
            int port = FIRST + (offset + i) % COUNT;
            if (claim(port)) {
                return port;
            }
        }
        throw new IllegalStateException("No free port from " + FIRST + " to " + (FIRST + COUNT - 1));
    }

    static String hostAndPort(int port) {
        return HOST + ":" + port;
    }

    @SuppressWarnings("AddressSelection") // A literal has one address.
    static InetSocketAddress address(int port) {
        return new InetSocketAddress(HOST, port);
    }

    private static boolean claim(int port) {
        try {
            // UDP first: the trial below must never occupy a port that is somebody else's.
            claims.add(new DatagramSocket(address(port)));
            try (ServerSocket trial = new ServerSocket()) {
                trial.bind(address(port));
            }
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
