package io.freshet.values;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Any place of one declared type: a field, an element or the value itself. It writes a tag that says which class stands
 * there, and reads only a class that the type admits.
 *
 * <p>Thread-safe. Forms are made on first use, since types may be recursive; they have only final fields, so the lazy
 * fields here may race.
 */
final class Slot {

    private static final int NULL = 0;
    private static final int DECLARED_CLASS = 1;
    private static final int NAMED_CLASS = 2;
    private static final int FIRST_BUILT_IN = 3;

    private final DeclaredType type;
    private final Catalogue catalogue;
    private final Memo<Class<?>, Choice> choices = new Memo<>(this::choose);
    private final @Nullable Form[] builtIns = new Form[Forms.BUILT_IN.size()];
    private @Nullable Choice firstChoice;
    private @Nullable Form declaredForm;
    private @Nullable Boolean alwaysImmutable;

    private record Choice(Class<?> runtimeClass, int tag, Class<?> type, Form form, boolean isView) {}

    Slot(DeclaredType type, Catalogue catalogue) {
        this.type = type;
        this.catalogue = catalogue;
    }

    DeclaredType type() {
        return type;
    }

    Slot forAnything() {
        return catalogue.slot(DeclaredType.OBJECT);
    }

    /** The form of a class that stands here. Refuses one that has none, or does not fit. */
    Form formOf(Class<?> actual) {
        return choice(actual).form;
    }

    /** Most places always hold the same class. */
    private Choice choice(Class<?> actual) {
        Choice first = firstChoice;
        if (first != null && first.runtimeClass == actual) {
            return first;
        }
        Choice choice = choices.get(actual);
        if (first == null) {
            firstChoice = choice;
        }
        return choice;
    }

    boolean isAlwaysImmutable() {
        Boolean known = alwaysImmutable;
        if (known == null) {
            known = Immutability.followsFromType(this);
            alwaysImmutable = known;
        }
        return known;
    }

    void write(Traversal traversal, Output output, @Nullable Object held) {
        if (held == null) {
            output.writeVarInt(NULL, true);
            return;
        }
        Object value = HibernateValues.loaded(held);
        Choice choice = choice(value.getClass());
        if (choice.isView) {
            Views.check(value);
        }
        output.writeVarInt(choice.tag, true);
        if (choice.tag == NAMED_CLASS) {
            writeName(traversal.namedClasses(), output, choice.type);
        }
        choice.form.writeValue(traversal, output, value);
    }

    @Nullable
    Object read(Traversal traversal, Input input) {
        int tag = input.readVarInt(true);
        if (tag == NULL) {
            return null;
        }
        Form form = switch (tag) {
            case DECLARED_CLASS -> declaredForm();
            case NAMED_CLASS -> formOf(readName(traversal.namedClasses(), input));
            default -> builtIn(tag - FIRST_BUILT_IN);
        };
        Object value = form.readValue(traversal, input);
        checkFit(value.getClass());
        return value;
    }

    private void writeName(List<Class<?>> named, Output output, Class<?> actual) {
        int index = named.indexOf(actual);
        output.writeVarInt(index + 1, true);
        if (index < 0) {
            named.add(actual);
            JdkValues.writeText(output, actual.getName());
            output.writeLong(catalogue.introduce(actual));
        }
    }

    private Class<?> readName(List<Class<?>> named, Input input) {
        int index = input.readVarInt(true) - 1;
        if (index >= 0) {
            return named.get(index);
        }
        Class<?> actual = catalogue.admit(JdkValues.readText(input), input.readLong(), type.raw());
        named.add(actual);
        return actual;
    }

    private Choice choose(Class<?> runtimeClass) {
        checkFit(runtimeClass);
        int index = Forms.indexOfBuiltIn(runtimeClass);
        if (index >= 0) {
            return new Choice(
                    runtimeClass, FIRST_BUILT_IN + index, runtimeClass, builtIn(index), Views.isView(runtimeClass));
        }
        Class<?> actual = Forms.withoutConstantBody(runtimeClass);
        Form form = Forms.derive(type.narrowTo(actual), catalogue);
        return new Choice(runtimeClass, actual == type.raw() ? DECLARED_CLASS : NAMED_CLASS, actual, form, false);
    }

    private void checkFit(Class<?> actual) {
        if (actual != type.raw() && !type.raw().isAssignableFrom(actual)) {
            throw Refusal.of(actual, "is not a " + type.raw().getTypeName());
        }
    }

    private Form declaredForm() {
        Form form = declaredForm;
        if (form == null) {
            form = formOf(type.raw());
            declaredForm = form;
        }
        return form;
    }

    private Form builtIn(int index) {
        Form form = builtIns[index];
        if (form == null) {
            form = Forms.BUILT_IN.get(index).form().apply(type, catalogue);
            builtIns[index] = form;
        }
        return form;
    }
}
