package io.freshet.shared;

import java.util.function.Consumer;

/**
 * Word of a committed write that travels ahead of the log. A hint may be lost, late or repeated, and no promise depends
 * on one. Thread-safe; it neither blocks nor throws.
 */
public interface Hints {
    Hints NONE = new Hints() {
        @Override
        public void send(byte[] hint) {}

        @Override
        public void listen(Consumer<byte[]> listener) {}
    };

    void send(byte[] hint);

    /** The listener gets this process's own hints too, on a thread that it must not block. */
    void listen(Consumer<byte[]> listener);
}
