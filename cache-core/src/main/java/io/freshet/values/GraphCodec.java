package io.freshet.values;

import io.freshet.Codec;
import io.freshet.UnstorableValueException;

/** The codec of one declared type. Thread-safe: each call has a traversal to itself, and drops it if it fails. */
final class GraphCodec implements Codec<Object> {

    private final Slot root;
    private final String shape;
    private final Traversals traversals;

    GraphCodec(Slot root, String shape, Traversals traversals) {
        this.root = root;
        this.shape = shape;
        this.traversals = traversals;
    }

    @Override
    public String shape() {
        return shape;
    }

    @Override
    public byte[] encode(Object value) {
        Traversal traversal = traversals.take();
        try {
            byte[] bytes = traversal.encode(root, value);
            traversal.rehearse(root, bytes);
            traversals.giveBack(traversal);
            return bytes;
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            throw new UnstorableValueException(Refusal.from(e).describe(root.type()));
        }
    }

    @Override
    public Object decode(byte[] bytes) {
        Traversal traversal = traversals.take();
        try {
            Object value = traversal.decode(root, bytes);
            traversals.giveBack(traversal);
            return value;
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            throw new IllegalArgumentException(Refusal.from(e).describe(root.type()), e);
        }
    }

    @Override
    public boolean isSame(Object one, Object other) {
        Traversal traversal = traversals.take();
        boolean same = Sameness.holds(traversal, root, one, other);
        traversals.giveBack(traversal);
        return same;
    }

    @Override
    public boolean isPrivate(byte[] encoded) {
        return Traversal.holdsTransient(encoded);
    }

    @Override
    public long heapBytes(Object value, int encodedBytes) {
        return Footprint.of(root, value, encodedBytes >= 0);
    }

    @Override
    public boolean isImmutable(Object value) {
        try {
            return Immutability.holdsFor(root, value);
        } catch (RuntimeException | LinkageError e) {
            // What cannot be taken apart cannot be vouched for.
            return false;
        }
    }
}
