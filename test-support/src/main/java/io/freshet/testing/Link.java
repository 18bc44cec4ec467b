package io.freshet.testing;

import java.io.Closeable;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A TCP proxy on 127.0.0.1, so that one client can lose a server while others keep it.
 *
 * <p>Thread-safe. The link's monitor guards its state, and connection threads wait on it during silence. The accepting
 * thread never takes the monitor, so {@link #cut} can wait for it to end and then knows every socket.
 */
public final class Link implements AutoCloseable {
    private record Listener(ServerSocket socket, Thread thread) {}

    private final int port;
    private final int target;
    private final Runnable onClose;
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
    private @Nullable Listener listener;
    private boolean silent;
    private boolean closed;

    private Link(int port, int target, Runnable onClose) {
        this.port = port;
        this.target = target;
        this.onClose = onClose;
    }

    /** Opens a link to any port on 127.0.0.1, such as a service's. For a server, use {@link Server#link}. */
    public static Link to(int target) {
        return open(Ports.free(), target, () -> {});
    }

    static Link open(int port, int target, Runnable onClose) {
        Link link = new Link(port, target, onClose);
        link.restore();
        return link;
    }

    public int port() {
        return port;
    }

    /** Closes the connections and refuses new ones. */
    public synchronized void cut() {
        if (listener != null) {
            Listener last = listener;
            listener = null;
            closeQuietly(last.socket());
            // The port stays bound until the thread has left accept().
            Unchecked.run(last.thread()::join);
        }
        connections.forEach(Connection::close);
        notifyAll();
    }

    /** Lets nothing pass, not even a close. Connections stay open, and new ones get no answer. */
    public synchronized void silence() {
        listen();
        silent = true;
    }

    /** Ends a cut or a silence. What was held back during a silence is delivered, as TCP would. */
    public synchronized void restore() {
        listen();
        silent = false;
        notifyAll();
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            cut();
            onClose.run();
        }
    }

    private void listen() {
        if (closed) {
            throw new IllegalStateException("The link is closed");
        }
        if (listener == null) {
            ServerSocket socket = Unchecked.get(ServerSocket::new);
            Unchecked.run(() -> socket.bind(Ports.address(port), 512));
            listener = new Listener(socket, spawn(() -> accept(socket)));
        }
    }

    private void accept(ServerSocket socket) {
        try {
            while (true) {
                Connection connection = new Connection(socket.accept());
                connections.add(connection);
                spawn(connection::open);
            }
        } catch (IOException cut) {
            closeQuietly(socket);
        }
    }

    private synchronized void awaitPassage(Connection connection) {
        while (silent && connections.contains(connection)) {
            Unchecked.run(this::wait);
        }
    }

    private Thread spawn(Runnable task) {
        Thread thread = new Thread(task, "link-" + port);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // It is unusable either way.
        }
    }

    private final class Connection {
        private final Socket client;
        private final Socket server = new Socket();
        private final AtomicInteger openDirections = new AtomicInteger(2);

        Connection(Socket client) {
            this.client = client;
        }

        void open() {
            awaitPassage(this);
            try {
                server.connect(Ports.address(target));
            } catch (IOException serverDown) {
                close();
                return;
            }
            spawn(() -> pump(server, client));
            pump(client, server);
        }

        private void pump(Socket from, Socket to) {
            byte[] buffer = new byte[16 * 1024];
            try {
                to.setTcpNoDelay(true);
                int length;
                while ((length = from.getInputStream().read(buffer)) >= 0) {
                    awaitPassage(this);
                    to.getOutputStream().write(buffer, 0, length);
                }
                awaitPassage(this);
                to.shutdownOutput();
                if (openDirections.decrementAndGet() == 0) {
                    close();
                }
            } catch (IOException broken) {
                awaitPassage(this);
                close();
            }
        }

        void close() {
            closeQuietly(client);
            closeQuietly(server);
            connections.remove(this);
        }
    }
}
