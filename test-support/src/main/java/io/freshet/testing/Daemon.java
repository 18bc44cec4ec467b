package io.freshet.testing;

import java.nio.file.Path;
import java.time.Duration;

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

    /** Of all its processes that are running. */
    default Duration processorTime() {
        throw new UnsupportedOperationException("Only a local process can be timed");
    }

    /** Where the data is, for a backup. */
    default Path dataDirectory() {
        throw new UnsupportedOperationException("Only a local process can be backed up");
    }

    @Override
    void close();
}
