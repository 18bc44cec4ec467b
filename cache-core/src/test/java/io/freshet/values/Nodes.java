package io.freshet.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Codec;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;

/** Codecs of separate processes, each of which has seen nothing yet. */
final class Nodes {

    private Nodes() {}

    /** Captures a generic type: {@code new Declared<List<Dto>>() {}}. */
    abstract static class Declared<T> {
        Type type() {
            return ((ParameterizedType) getClass().getGenericSuperclass()).getActualTypeArguments()[0];
        }
    }

    static DefaultCodecs coldNode() {
        return new DefaultCodecs(Nodes.class.getClassLoader());
    }

    @SuppressWarnings("unchecked")
    static Codec<Object> codec(DefaultCodecs node, Type type) {
        return (Codec<Object>) node.of(type);
    }

    static Codec<Object> cold(Type type) {
        return codec(coldNode(), type);
    }

    @SuppressWarnings("unchecked")
    static <T> T carried(Type type, T value) {
        Codec<Object> writer = cold(type);
        Codec<Object> reader = cold(type);
        assertThat(reader.shape()).isEqualTo(writer.shape());
        return (T) reader.decode(writer.encode(value));
    }

    static <T> T carried(Declared<T> declared, T value) {
        return carried(declared.type(), value);
    }
}
