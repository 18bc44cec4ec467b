package io.freshet.values;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An array of objects. */
final class ArrayForm extends CompositeForm {

    private final Class<?> component;

    ArrayForm(DeclaredType type, Catalogue catalogue) {
        super(
                List.of(new Part(
                        "[]", catalogue.slot(new DeclaredType(type.raw().getComponentType(), type.arguments())))),
                false);
        this.component = type.raw().getComponentType();
    }

    @Override
    @Nullable
    Object[] items(Object value) {
        return (Object[]) value;
    }

    @Override
    void writeHeader(Traversal traversal, Output output, Object value, int items) {
        output.writeVarInt(items, true);
    }

    @Override
    Object build(Traversal traversal, Input input) {
        int length = traversal.claim(input.readVarInt(true));
        Object array = Array.newInstance(component, length);
        traversal.reference(array);
        System.arraycopy(readItems(traversal, input, length), 0, array, 0, length);
        return array;
    }
}
