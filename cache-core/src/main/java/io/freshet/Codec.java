package io.freshet;

import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Turns a cache's values into the bytes that Redis holds, and back. */
public interface Codec<V> {

    /**
     * Names the layout of the bytes. An entry written under another shape is a miss, so change it whenever the type
     * changes, and two releases can run side by side.
     */
    String shape();

    /** Returns bytes that the cache may keep. If this throws, the value is returned to its readers but not cached. */
    byte[] encode(V value);

    /** Rebuilds a value without changing the bytes. If this throws for an entry from Redis, that is a miss. */
    V decode(byte[] bytes);

    /** Whether nothing in this value can change, so that readers may share it. If not, each hit decodes its own. */
    default boolean isImmutable(V value) {
        return false;
    }

    /**
     * Estimates the heap that a shared value retains, erring high. It counts against {@code l1-size}. It is called once
     * for each load or Redis hit, so keep it cheap, and it must neither throw nor load anything. The default is a guess:
     * 64 bytes and 8 times the encoding, or 1 KiB if there is none.
     *
     * @param encodedBytes the length of the value's encoding, or -1 if it could not be encoded
     */
    default long heapBytes(V value, int encodedBytes) {
        return encodedBytes < 0 ? 1024 : 64 + 8L * encodedBytes;
    }

    /** Whether the bytes that {@link #encode} returned must not leave this process. They are then kept in L1 alone. */
    default boolean isPrivate(byte[] encoded) {
        return false;
    }

    /**
     * Whether two decoded values hold the same data although their bytes differ, as when a set was written in another
     * order. Only the auditor asks. The default goes by {@code equals}.
     */
    default boolean isSame(V one, V other) {
        return Objects.deepEquals(one, other);
    }

    /** Text, as UTF-8. */
    static Codec<String> text() {
        return TextCodec.INSTANCE;
    }

    /** A codec for values that callers might change. Each reader gets its own instance. */
    static <V> Codec<V> of(String shape, Function<V, byte[]> encoder, Function<byte[], V> decoder) {
        return new FunctionCodec<>(shape, encoder, decoder, false, null);
    }

    /** A codec for values that never change. Readers share one instance, and an L1 hit allocates nothing. */
    static <V> Codec<V> ofImmutable(String shape, Function<V, byte[]> encoder, Function<byte[], V> decoder) {
        return new FunctionCodec<>(shape, encoder, decoder, true, null);
    }

    /** As {@link #ofImmutable(String, Function, Function)}, with an estimate of its own for {@link #heapBytes}. */
    static <V> Codec<V> ofImmutable(
            String shape, Function<V, byte[]> encoder, Function<byte[], V> decoder, ToLongFunction<V> heapBytes) {
        return new FunctionCodec<>(shape, encoder, decoder, true, heapBytes);
    }
}
