package io.freshet;

import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

record FunctionCodec<V>(
        String shape,
        Function<V, byte[]> encoder,
        Function<byte[], V> decoder,
        boolean immutable,
        @Nullable ToLongFunction<V> estimate)
        implements Codec<V> {

    @Override
    public byte[] encode(V value) {
        return encoder.apply(value);
    }

    @Override
    public boolean isImmutable(V value) {
        return immutable;
    }

    @Override
    public long heapBytes(V value, int encodedBytes) {
        return estimate == null ? Codec.super.heapBytes(value, encodedBytes) : estimate.applyAsLong(value);
    }

    @Override
    public V decode(byte[] bytes) {
        return decoder.apply(bytes);
    }
}
