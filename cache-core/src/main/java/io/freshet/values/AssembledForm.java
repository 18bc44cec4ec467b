package io.freshet.values;

import com.esotericsoftware.kryo.io.Input;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object with a fixed number of parts, such as a record, that a constructor builds once they have all been read. */
final class AssembledForm extends CompositeForm {

    interface Splitter {
        @Nullable
        Object[] split(Object value) throws ReflectiveOperationException;
    }

    interface Joiner {
        Object join(@Nullable Object[] items) throws ReflectiveOperationException;
    }

    private final Splitter splitter;
    private final Joiner joiner;

    AssembledForm(List<Part> parts, boolean frozen, Splitter splitter, Joiner joiner) {
        super(parts, frozen);
        this.splitter = splitter;
        this.joiner = joiner;
    }

    static Form ofRecord(DeclaredType type, Catalogue catalogue) throws NoSuchMethodException {
        // Fields, not accessors, which may compute; and by name, so that reordering components changes nothing.
        List<Field> state = Classes.stateOf(type.raw());
        List<Part> parts = FieldsForm.partsOf(type, state, catalogue);
        Field[] fields = state.toArray(Field[]::new);
        List<String> names = state.stream().map(Field::getName).toList();
        RecordComponent[] components = type.raw().getRecordComponents();
        int[] positions = Arrays.stream(components)
                .mapToInt(component -> names.indexOf(component.getName()))
                .toArray();
        Constructor<?> canonical = type.raw()
                .getDeclaredConstructor(
                        Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        canonical.setAccessible(true);
        return new AssembledForm(parts, true, value -> FieldsForm.valuesOf(fields, value), items -> {
            @Nullable Object[] arguments = new Object[positions.length];
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = items[positions[i]];
            }
            return canonical.newInstance(arguments);
        });
    }

    @Override
    @Nullable
    Object[] items(Object value) {
        return Reflection.call(() -> splitter.split(value));
    }

    @Override
    Object build(Traversal traversal, Input input) {
        @Nullable Object[] items = readItems(traversal, input, parts.length);
        Object value = Reflection.call(() -> joiner.join(items));
        if (traversal.isRehearsal()) {
            traversal.whenAllIsRead(() -> checkKept(items, value));
        }
        return value;
    }

    /** A constructor that, say, adds a prefix would add it again on every hit. Defensive copies are fine. */
    private void checkKept(@Nullable Object[] given, Object value) {
        @Nullable Object[] kept = items(value);
        for (int i = 0; i < given.length; i++) {
            if (!Likeness.holds(parts[i].slot(), given[i], kept[i])) {
                throw Refusal.of(value.getClass(), "has a constructor that changes " + parts[i].step() + " again");
            }
        }
    }
}
