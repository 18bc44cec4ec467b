package io.freshet;

import java.lang.reflect.Type;

/** Makes the codec for a declared type. Thread-safe. */
public interface Codecs {
    /**
     * Returns a codec for values of the type, which may be generic. It does not fail for a type whose values cannot be
     * stored: their {@link Codec#encode} does.
     */
    Codec<?> of(Type type);
}
