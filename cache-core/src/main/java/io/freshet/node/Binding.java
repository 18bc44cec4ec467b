package io.freshet.node;

/** Something that applies to one thread until that thread closes it. */
public interface Binding extends AutoCloseable {
    @Override
    void close();
}
