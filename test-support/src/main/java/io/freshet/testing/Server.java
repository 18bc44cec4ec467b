package io.freshet.testing;

import java.time.Duration;

/** A server on 127.0.0.1, and the faults it can suffer. A fault does nothing to a server that is not running. */
public interface Server {
    int port();

    /** Shuts down gracefully, thawing first, and returns when the server has gone. */
    void stop();

    /** Sends SIGKILL to all the server's processes and returns when they have gone. */
    void kill();

    /** Starts on the same port with the same data and returns when ready. Does nothing if running, even frozen. */
    void start();

    /** {@link #stop}, then {@link #start}. */
    void restart();

    /** Suspends all the server's processes. Connections stay open and get no answer. */
    void freeze();

    void thaw();

    /** Of all its processes that are running. Only for a local server. */
    Duration processorTime();

    /** Opens a new route to this server, which can fail while other clients carry on. */
    Link link();
}
