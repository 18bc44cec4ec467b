package io.freshet;

/** A listener's time on one thread. Close it on that thread. */
public interface Watch extends AutoCloseable {
    @Override
    void close();
}
