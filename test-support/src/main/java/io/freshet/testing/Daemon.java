package io.freshet.testing;

/** What a server runs in: a local process or a container. Its data outlives everything but {@link #close}. */
interface Daemon extends AutoCloseable {
    /** Starts without waiting for readiness. */
    void launch();

    boolean isAlive();

    void stop();

    void kill();

    void freeze();

    void thaw();

    String output();

    @Override
    void close();
}
