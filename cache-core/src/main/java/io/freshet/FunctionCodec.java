package io.freshet;

import java.util.function.Function;

record FunctionCodec<V>(String shape, Function<V, byte[]> encoder, Function<byte[], V> decoder, boolean immutable)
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
    public V decode(byte[] bytes) {
        return decoder.apply(bytes);
    }
}
