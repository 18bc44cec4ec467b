package io.freshet.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** A proxy before one node of a cluster, through which a test sees each command and decides when it passes. */
public final class RedisTap implements AutoCloseable {

    /** Called on each connection's own thread. It must keep the order of one connection's commands. */
    public interface Gate {
        void offer(Object connection, List<String> command, Runnable pass);
    }

    private final ServerSocket listener = Unchecked.get(ServerSocket::new);
    private final int port = Ports.free();
    private final int target = Ports.free();
    private final Gate gate;

    /** Gives the server a port without TLS, and makes it announce the tap in that one's place. */
    public RedisTap(SecureRedis server, Gate gate) {
        this.gate = gate;
        server.order("CONFIG", "SET", "port", target);
        server.order("CONFIG", "SET", "cluster-announce-tls-port", server.port(), "cluster-announce-port", port);
        Unchecked.run(() -> listener.bind(Ports.address(port)));
        spawn(listener, () -> {
            while (true) {
                Socket client = listener.accept();
                spawn(client, () -> serve(client));
            }
        });
    }

    /** As {@code host:port}. */
    public String address() {
        return Ports.hostAndPort(port);
    }

    private void serve(Socket client) throws IOException {
        try (Socket server = new Socket()) {
            server.connect(Ports.address(target));
            server.setTcpNoDelay(true);
            client.setTcpNoDelay(true);
            spawn(client, () -> server.getInputStream().transferTo(client.getOutputStream()));
            InputStream in = new BufferedInputStream(client.getInputStream());
            while (true) {
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                gate.offer(client, command(in, bytes), () -> send(bytes, server));
            }
        }
    }

    private static void send(ByteArrayOutputStream bytes, Socket server) {
        try {
            bytes.writeTo(server.getOutputStream());
        } catch (IOException ignored) {
            // The thread that reads the replies closes the client's side.
        }
    }

    private static List<String> command(InputStream in, ByteArrayOutputStream copy) throws IOException {
        List<String> words = new ArrayList<>();
        for (int left = length(in, copy); left > 0; left--) {
            int length = length(in, copy);
            byte[] word = in.readNBytes(length + 2);
            copy.write(word);
            words.add(new String(word, 0, Math.min(length, word.length), ISO_8859_1));
        }
        return words;
    }

    /** Reads a line such as {@code *3} or {@code $5}. */
    private static int length(InputStream in, ByteArrayOutputStream copy) throws IOException {
        int length = 0;
        int next;
        do {
            next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            copy.write(next);
            length = Character.isDigit(next) ? 10 * length + next - '0' : length;
        } while (next != '\n');
        return length;
    }

    private interface Work {
        void run() throws IOException;
    }

    private void spawn(Closeable closedAtTheEnd, Work work) {
        Thread thread = new Thread(
                () -> {
                    try (closedAtTheEnd) {
                        work.run();
                    } catch (IOException ignored) {
                        // One side has gone.
                    }
                },
                "tap-" + port);
        thread.setDaemon(true);
        thread.start();
    }

    /** Open connections end with their client or server. */
    @Override
    public void close() {
        Unchecked.run(listener::close);
    }
}
