package io.freshet.values;

import static java.util.Comparator.comparing;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Questions about classes that are answered without initialising them. */
final class Classes {

    private Classes() {}

    static boolean isJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader == ClassLoader.getPlatformClassLoader();
    }

    static Class<?> innermostComponent(Class<?> type) {
        return type.isArray() ? innermostComponent(type.getComponentType()) : type;
    }

    /** The class or its supertype of that name, which is how optional libraries are recognised. */
    static @Nullable Class<?> supertypeNamed(Class<?> type, String name) {
        if (type.getName().equals(name)) {
            return type;
        }
        for (Class<?> parent : type.getInterfaces()) {
            Class<?> found = supertypeNamed(parent, name);
            if (found != null) {
                return found;
            }
        }
        return type.getSuperclass() == null ? null : supertypeNamed(type.getSuperclass(), name);
    }

    /** The fields that make up an instance's state, transient ones too, in an order that is the same in every JVM. */
    static List<Field> stateOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; owner != null && !isJdk(owner); owner = owner.getSuperclass()) {
            Arrays.stream(owner.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()) && !HibernateValues.isBookkeeping(field))
                    .sorted(comparing(Field::getName))
                    .forEach(fields::add);
        }
        return fields;
    }

    /** Sorted, so that reordering an enum's constants changes nothing. */
    static List<String> constantsOf(Class<?> enumType) {
        return Arrays.stream(enumType.getDeclaredFields())
                .filter(Field::isEnumConstant)
                .map(Field::getName)
                .sorted()
                .toList();
    }
}
