package io.freshet.values;

import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The forms of values that hold no other objects. */
final class LeafForm {

    private LeafForm() {}

    static <T> Form of(Class<T> type, boolean frozen, BiConsumer<Output, T> writer, Function<Input, T> reader) {
        return new Custom<>(type, frozen, writer, reader);
    }

    /** Takes one of Kryo's stateless serializers. */
    static <T> Form of(Class<T> type, boolean frozen, Serializer<T> serializer) {
        return new Stock<>(type, frozen, serializer);
    }

    static Form ofConstant(Object constant) {
        return of(Object.class, true, (output, value) -> {}, input -> constant);
    }

    /** Constants are numbered in the order of their names, which the shape lists. */
    static Form ofEnum(Class<?> type) {
        Enum<?>[] constants = (Enum<?>[]) type.getEnumConstants();
        Arrays.sort(constants, Comparator.comparing(Enum::name));
        int[] numbers = new int[constants.length];
        for (int i = 0; i < constants.length; i++) {
            numbers[ordinal(constants[i])] = i;
        }
        return of(
                Object.class,
                true,
                (output, value) -> output.writeVarInt(numbers[ordinal(value)], true),
                input -> constants[input.readVarInt(true)]);
    }

    @SuppressWarnings("EnumOrdinal") // It never leaves this process.
    private static int ordinal(Object constant) {
        return ((Enum<?>) constant).ordinal();
    }

    private record Custom<T>(Class<T> type, boolean isFrozen, BiConsumer<Output, T> writer, Function<Input, T> reader)
            implements Form {
        @Override
        public void writeValue(Traversal traversal, Output output, Object value) {
            writer.accept(output, type.cast(value));
        }

        @Override
        public Object readValue(Traversal traversal, Input input) {
            return reader.apply(input);
        }
    }

    private record Stock<T>(Class<T> type, boolean isFrozen, Serializer<T> serializer) implements Form {
        @Override
        public void writeValue(Traversal traversal, Output output, Object value) {
            serializer.write(traversal, output, type.cast(value));
        }

        @Override
        public Object readValue(Traversal traversal, Input input) {
            return serializer.read(traversal, input, type);
        }
    }
}
