package io.freshet.values;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The form of an object that holds others. It passes through Kryo, so an object met twice is written once. */
abstract class CompositeForm extends Serializer<Object> implements Form {

    /** A place within the object, and its name in the path of a refusal. A primitive one is boxed only in passing. */
    record Part(String step, Slot slot, boolean primitive) {
        Part(String step, Slot slot) {
            this(step, slot, false);
        }

        void write(Traversal traversal, Output output, @Nullable Object value) {
            try {
                slot.write(traversal, output, value);
            } catch (RuntimeException e) {
                throw Refusal.from(e).under(step);
            }
        }

        @Nullable
        Object read(Traversal traversal, Input input) {
            try {
                return slot.read(traversal, input);
            } catch (RuntimeException e) {
                throw Refusal.from(e).under(step);
            }
        }
    }

    final Part[] parts;
    private final boolean frozen;

    CompositeForm(List<Part> parts, boolean frozen) {
        this.parts = parts.toArray(Part[]::new);
        this.frozen = frozen;
    }

    /** The objects that the value holds. They take the parts in turn, as a map's keys and values do. */
    abstract @Nullable Object[] items(Object value);

    abstract Object build(Traversal traversal, Input input);

    /** Writes what {@link #build} needs before the items. */
    void writeHeader(Traversal traversal, Output output, Object value, int items) {}

    final Part partOf(int item) {
        return parts[item % parts.length];
    }

    final @Nullable Object[] readItems(Traversal traversal, Input input, int count) {
        @Nullable Object[] items = new Object[count];
        for (int i = 0; i < count; i++) {
            items[i] = partOf(i).read(traversal, input);
        }
        return items;
    }

    @Override
    public final boolean isFrozen() {
        return frozen;
    }

    @Override
    public final void writeValue(Traversal traversal, Output output, Object value) {
        traversal.checkDepth();
        traversal.writeObject(output, value, this);
    }

    @Override
    public final Object readValue(Traversal traversal, Input input) {
        traversal.checkDepth();
        Object value = traversal.readObject(input, Object.class, this);
        if (value == null) {
            throw new Refusal("a cycle leads back to a record or an immutable collection before it can be built");
        }
        return value;
    }

    @Override
    public final void write(Kryo kryo, Output output, Object value) {
        Traversal traversal = (Traversal) kryo;
        @Nullable Object[] items = items(value);
        writeHeader(traversal, output, value, items.length);
        for (int i = 0; i < items.length; i++) {
            partOf(i).write(traversal, output, items[i]);
        }
    }

    @Override
    public final Object read(Kryo kryo, Input input, Class<?> type) {
        return build((Traversal) kryo, input);
    }
}
