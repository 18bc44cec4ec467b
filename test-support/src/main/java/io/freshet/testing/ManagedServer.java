package io.freshet.testing;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the three servers share: faults, readiness and links.
 *
 * <p>Thread-safe. Faults and starts take the monitor, so they happen one at a time.
 */
abstract class ManagedServer implements Server {
    private final String name;
    private final int port;
    private final Daemon daemon;
    private final Map<Integer, Link> linksByPort = new ConcurrentHashMap<>();
    private boolean closed;

    ManagedServer(String name, int port, Daemon daemon) {
        this.name = name;
        this.port = port;
        this.daemon = daemon;
    }

    /** Returns normally only if the server answers in its own protocol. */
    abstract void probe() throws IOException, SQLException;

    @Override
    public int port() {
        return port;
    }

    @Override
    public synchronized void start() {
        refuseIfClosed();
        if (daemon.isAlive()) {
            return;
        }
        daemon.launch();
        if (!Poll.until(Poll.PATIENCE, () -> !daemon.isAlive() || answers()) || !daemon.isAlive()) {
            daemon.kill();
            throw new ProcessFailure(name + " did not start on port " + port, daemon.output());
        }
    }

    @Override
    public synchronized void stop() {
        daemon.stop();
    }

    @Override
    public synchronized void kill() {
        daemon.kill();
    }

    @Override
    public synchronized void restart() {
        stop();
        start();
    }

    @Override
    public synchronized void freeze() {
        daemon.freeze();
    }

    @Override
    public synchronized void thaw() {
        daemon.thaw();
    }

    @Override
    public Duration processorTime() {
        return daemon.processorTime();
    }

    /** Copies a database's or a broker's files at one instant, as a snapshot of its disk would. */
    public synchronized void backUp() {
        Path backup = backup();
        Reaper.delete(backup);
        daemon.freeze();
        try {
            // Unlike Java's copy, this keeps the owner.
            LocalProcess.runToEnd(
                    "cp",
                    RunDirectory.get().newDirectory("backup"),
                    new ProcessBuilder("cp", "-a", daemon.dataDirectory().toString(), backup.toString()));
        } finally {
            daemon.thaw();
        }
    }

    /** Kills the server and puts the backup in place of its files, for the next start. */
    public synchronized void restoreBackup() {
        daemon.kill();
        Reaper.delete(daemon.dataDirectory());
        Unchecked.run(() -> Files.move(backup(), daemon.dataDirectory()));
    }

    private Path backup() {
        return daemon.dataDirectory().resolveSibling("backup");
    }

    @Override
    public synchronized Link link() {
        return openLink(Ports.free(), port);
    }

    final Link openLink(int linkPort, int target) {
        refuseIfClosed();
        Link link = Link.open(linkPort, target, () -> linksByPort.remove(linkPort));
        linksByPort.put(linkPort, link);
        return link;
    }

    final boolean hasLinkOn(int linkPort) {
        return linksByPort.containsKey(linkPort);
    }

    final int portOf(Link link) {
        if (!linksByPort.containsValue(link)) {
            throw new IllegalArgumentException("Not an open link to this " + name);
        }
        return link.port();
    }

    final Socket connect(int timeoutMillis) throws IOException {
        Socket socket = new Socket(Ports.address(port).getAddress(), port);
        socket.setSoTimeout(timeoutMillis);
        return socket;
    }

    /** Kills it, closes its links and deletes its data. */
    final synchronized void dispose() {
        closed = true;
        linksByPort.values().forEach(Link::close);
        daemon.close();
    }

    private void refuseIfClosed() {
        if (closed) {
            throw new IllegalStateException(name + " is closed");
        }
    }

    private boolean answers() {
        try {
            probe();
            return true;
        } catch (IOException | SQLException notYet) {
            return false;
        }
    }
}
