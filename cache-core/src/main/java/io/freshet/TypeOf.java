package io.freshet;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;

/** Names a generic type, as in {@code new TypeOf<List<Product>>() {}}. */
@SuppressWarnings("UnusedTypeParameter") // It is read by reflection.
public abstract class TypeOf<V> {
    protected TypeOf() {}

    public final Type type() {
        if (getClass().getGenericSuperclass() instanceof ParameterizedType parameterized) {
            return parameterized.getActualTypeArguments()[0];
        }
        throw new IllegalStateException("TypeOf needs its type argument");
    }
}
