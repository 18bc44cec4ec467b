package io.freshet.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A Redis server or Sentinel that speaks only TLS, asks for a client certificate, and has no default user. It is always
 * a local process. Thread-safe.
 */
public final class SecureRedis extends ManagedServer implements AutoCloseable {
    static final String ADMIN = "admin";
    static final String ADMIN_PASSWORD = "admin-password";

    private final Certificate certificate;

    private SecureRedis(int port, Certificate certificate, Daemon daemon) {
        super("Redis", port, daemon);
        this.certificate = certificate;
    }

    /** Starts a server, with any further lines for its configuration file. */
    public static SecureRedis start(Certificate certificate, String... settings) {
        List<String> lines = new ArrayList<>(List.of(
                "save \"\"", "masteruser " + ADMIN, "masterauth " + ADMIN_PASSWORD, "repl-diskless-sync-delay 0"));
        lines.addAll(List.of(settings));
        return launch(certificate, lines, List.of());
    }

    static SecureRedis startSentinel(Certificate certificate, String... settings) {
        return launch(certificate, List.of(settings), List.of("--sentinel"));
    }

    private static SecureRedis launch(Certificate certificate, List<String> settings, List<String> arguments) {
        int port = Ports.free();
        List<String> lines = new ArrayList<>(List.of(
                "bind " + Ports.HOST,
                "port 0",
                "tls-port " + port,
                "tls-cert-file \"" + certificate.pem() + '"',
                "tls-key-file \"" + certificate.keyPem() + '"',
                "tls-ca-cert-file \"" + certificate.pem() + '"',
                "tls-replication yes",
                "user default off",
                "user " + ADMIN + " on >" + ADMIN_PASSWORD + " ~* &* +@all"));
        lines.addAll(settings);
        SecureRedis server = new SecureRedis(port, certificate, LocalBackend.redis(lines, arguments));
        server.start();
        return server;
    }

    /** As {@code host:port}. */
    public String address() {
        return Ports.hostAndPort(port());
    }

    /** Runs a command as the administrator, and returns the reply with one value on each line. */
    public String run(Object... command) {
        Path client = Programs.require("redis-cli");
        List<String> line = new ArrayList<>(List.of(client.toString(), "-h", Ports.HOST, "-p", "" + port(), "--tls"));
        line.addAll(List.of("--cacert", certificate.pem().toString()));
        line.addAll(List.of(
                "--cert",
                certificate.pem().toString(),
                "--key",
                certificate.keyPem().toString()));
        line.addAll(List.of("--user", ADMIN, "--pass", ADMIN_PASSWORD, "--no-auth-warning"));
        List.of(command).forEach(word -> line.add(word.toString()));
        return Command.output(line);
    }

    /** Runs a command that must answer {@code OK}. */
    public void order(Object... command) {
        String reply = run(command);
        if (!reply.equals("OK")) {
            throw new IllegalStateException("Redis answered " + List.of(command) + " with " + reply);
        }
    }

    /** Creates the user, or replaces it. The rights are ACL rules, separated by spaces. */
    public void setUser(String name, String password, String rights) {
        List<Object> command = new ArrayList<>(List.of("ACL", "SETUSER", name, "reset", "on", '>' + password));
        command.addAll(List.of(rights.split(" ")));
        order(command.toArray());
    }

    public boolean isPrimary() {
        return run("ROLE").startsWith("master");
    }

    /** Whether it is a replica that has its primary's data. */
    public boolean isReplicating() {
        return run("INFO", "replication").contains("master_link_status:up");
    }

    /** Cuts this replica off from its primary, so that it misses every write until {@link #resumeReplicating}. */
    public void stopReplicating() {
        order("CONFIG", "SET", "masterauth", "wrong");
        run("CLIENT", "KILL", "TYPE", "master");
    }

    public void resumeReplicating() {
        order("CONFIG", "SET", "masterauth", ADMIN_PASSWORD);
    }

    @Override
    public void close() {
        dispose();
    }

    @Override
    void probe() throws IOException {
        String reply = run("PING");
        if (!reply.equals("PONG")) {
            throw new IOException(reply);
        }
    }
}
