package io.freshet.values;

import static java.util.Comparator.comparing;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objenesis.instantiator.ObjectInstantiator;
import org.objenesis.strategy.StdInstantiatorStrategy;

/**
 * An ordinary class, rebuilt field by field with none of its code run. Kryo's own FieldSerializer would store through
 * {@code sun.misc.Unsafe}, which checks no types and makes JDK 25 warn.
 */
final class FieldsForm extends CompositeForm {

    private final Field[] fields;
    private final ObjectInstantiator<?> instantiator;
    private final boolean keyed;
    private final Field[] transients;

    private FieldsForm(DeclaredType type, List<Field> fields, Catalogue catalogue) {
        super(
                partsOf(type, fields, catalogue),
                fields.stream().allMatch(field -> Modifier.isFinal(field.getModifiers())));
        this.fields = fields.toArray(Field[]::new);
        this.transients = fields.stream()
                .filter(field -> Modifier.isTransient(field.getModifiers())
                        && !field.getType().isPrimitive())
                .toArray(Field[]::new);
        this.instantiator = new StdInstantiatorStrategy().newInstantiatorOf(type.raw());
        this.keyed = Set.class.isAssignableFrom(type.raw()) || Map.class.isAssignableFrom(type.raw());
    }

    static Form of(DeclaredType type, Catalogue catalogue) {
        // Plain values go first: in a cycle, a set asks for the hash code of an object that is not yet complete.
        List<Field> fields = Classes.stateOf(type.raw()).stream()
                .sorted(comparing(field -> !isPlain(type.typeOf(field).raw())))
                .toList();
        return new FieldsForm(type, fields, catalogue);
    }

    private static boolean isPlain(Class<?> type) {
        return type.isEnum() || JdkValues.includes(type);
    }

    /** Opens the fields, and returns their parts. */
    static List<Part> partsOf(DeclaredType type, List<Field> fields, Catalogue catalogue) {
        if (!fields.stream().allMatch(Field::trySetAccessible)) {
            throw Refusal.of(type.raw(), "is in a package that its module does not open");
        }
        return fields.stream()
                .map(field -> new Part(
                        '.' + field.getName(),
                        catalogue.slot(type.typeOf(field)),
                        field.getType().isPrimitive()))
                .toList();
    }

    static @Nullable Object[] valuesOf(Field[] fields, Object owner) {
        @Nullable Object[] values = new Object[fields.length];
        try {
            for (int i = 0; i < fields.length; i++) {
                values[i] = fields[i].get(owner);
            }
        } catch (IllegalAccessException e) {
            throw Refusal.from(e);
        }
        return values;
    }

    @Override
    @Nullable
    Object[] items(Object value) {
        return valuesOf(fields, value);
    }

    /** Its author meant a transient field to stay in the process, and it may be a secret. */
    @Override
    void writeHeader(Traversal traversal, Output output, Object value, int items) {
        for (Object held : valuesOf(transients, value)) {
            if (held != null && !(held instanceof ArrayList<?> list && list.isEmpty())) {
                traversal.noteTransient();
            }
        }
    }

    @Override
    Object build(Traversal traversal, Input input) {
        Object value = instantiator.newInstance();
        traversal.reference(value);
        try {
            for (int i = 0; i < fields.length; i++) {
                fields[i].set(value, parts[i].read(traversal, input));
            }
        } catch (IllegalAccessException e) {
            throw Refusal.from(e);
        }
        if (keyed) {
            // Its table was laid out for the writer's hash codes, and those of enums differ between JVMs.
            traversal.whenAllIsRead(() -> ContainerForm.checkLookups(value));
        }
        return value;
    }
}
