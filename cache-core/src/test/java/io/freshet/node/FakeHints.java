package io.freshet.node;

import io.freshet.shared.Hints;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Keeps what the node sends, and delivers what a test gives it. */
final class FakeHints implements Hints {
    final List<byte[]> sent = new CopyOnWriteArrayList<>();
    Consumer<byte[]> node;

    @Override
    public void send(byte[] hint) {
        sent.add(hint);
    }

    @Override
    public void listen(Consumer<byte[]> listener) {
        node = listener;
    }
}
