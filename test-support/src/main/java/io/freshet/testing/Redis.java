package io.freshet.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;

/** A Redis server that never saves by itself, so it comes back from a stop or a kill with the last snapshot. */
public final class Redis extends ManagedServer {
    private static final int TIMEOUT_MILLIS = 30_000;

    Redis(RedisConfig config, Backend backend) {
        super("Redis", config.port(), backend.redis(config));
    }

    public String uri() {
        return uri(port());
    }

    public String uri(Link link) {
        return uri(portOf(link));
    }

    /** Saves what the next start will load. */
    public void snapshot() {
        Unchecked.run(() -> send("SAVE"));
    }

    /** Deletes every key and leaves the snapshot alone. */
    public void flush() {
        Unchecked.run(() -> send("FLUSHALL"));
    }

    /** Changes a setting until the next start. */
    public void configure(String setting, Object value) {
        Unchecked.run(() -> send("CONFIG SET " + setting + " " + value));
    }

    @Override
    void probe() throws IOException {
        send("PING");
    }

    private void send(String command) throws IOException {
        try (Socket socket = connect(TIMEOUT_MILLIS)) {
            socket.getOutputStream().write((command + "\r\n").getBytes(UTF_8));
            String reply = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
            if (reply == null || !reply.startsWith("+")) {
                throw new IOException("Redis answered " + command + " with " + reply);
            }
        }
    }

    private static String uri(int port) {
        return "redis://" + Ports.hostAndPort(port);
    }
}
