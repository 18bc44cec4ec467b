package io.freshet.values;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.AbstractCollection;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the form of a class, or refuses it. */
final class Forms {

    static final List<BuiltIn> BUILT_IN = Stream.of(
                    JdkValues.ALL, JdkContainers.ALL, List.of(SpringValues.CASE_INSENSITIVE_MAP))
            .flatMap(List::stream)
            .toList();

    /** Raise the first number when a form writes other bytes. A change to the built-in numbers shows by itself. */
    static final String GENERATION = "1-kryo5-"
            + Integer.toHexString(BUILT_IN.stream().map(BuiltIn::name).toList().hashCode());

    private static final Set<Class<?>> STATELESS_BASES = Set.of(
            Object.class,
            Record.class,
            Number.class,
            AbstractCollection.class,
            AbstractList.class,
            AbstractSet.class,
            AbstractMap.class);

    private static final List<Class<?>> PUBLIC_FACES = List.of(
            EnumSet.class,
            NavigableSet.class,
            NavigableMap.class,
            SortedSet.class,
            SortedMap.class,
            List.class,
            Set.class,
            Map.class,
            Collection.class,
            Map.Entry.class,
            ZoneId.class,
            Charset.class,
            TimeZone.class);

    private Forms() {}

    static int indexOfBuiltIn(Class<?> type) {
        return IntStream.range(0, BUILT_IN.size())
                .filter(index -> BUILT_IN.get(index).covers().test(type))
                .findFirst()
                .orElse(-1);
    }

    /** The type to declare for a value's run-time class, which its copy need not have: {@code List} for a sublist. */
    static Class<?> declarable(Class<?> type) {
        boolean replaced = !type.isInterface() && !keepsItsClass(type) && indexOfBuiltIn(type) >= 0;
        return PUBLIC_FACES.stream()
                .filter(face -> replaced && face.isAssignableFrom(type))
                .findFirst()
                .orElseGet(() -> HibernateValues.withoutProxy(withoutConstantBody(type)));
    }

    private static boolean keepsItsClass(Class<?> type) {
        return type.getName().startsWith("java.") && Modifier.isPublic(type.getModifiers()) && !type.isMemberClass();
    }

    static Class<?> withoutConstantBody(Class<?> type) {
        Class<?> parent = type.getSuperclass();
        return parent != null && parent.isEnum() ? parent : type;
    }

    /** The form of a class that is not built in. */
    static Form derive(DeclaredType type, Catalogue catalogue) {
        Class<?> raw = type.raw();
        if (raw.isArray()) {
            return new ArrayForm(type, catalogue);
        }
        if (raw.isEnum()) {
            return LeafForm.ofEnum(raw);
        }
        return Reflection.call(() -> {
            Form special = SpringValues.formOf(type, catalogue);
            if (special != null) {
                return special;
            }
            checkIsData(raw);
            if (raw.isRecord()) {
                return AssembledForm.ofRecord(type, catalogue);
            }
            Object singleton = singletonOf(raw);
            return singleton == null ? FieldsForm.of(type, catalogue) : LeafForm.ofConstant(singleton);
        });
    }

    private static void checkIsData(Class<?> type) {
        if (Proxy.isProxyClass(type)) {
            throw Refusal.of(
                    type.getInterfaces().length == 0 ? Proxy.class : type.getInterfaces()[0],
                    "is implemented by a proxy, as an interface projection is; use a record or a class");
        }
        if (type.isHidden()) {
            throw new Refusal("a lambda of " + type.getNestHost().getName() + " is code, not data");
        }
        if (Classes.isJdk(type)) {
            throw Refusal.of(type, "is not one of the JDK's value or collection types");
        }
        if (type.isSynthetic()
                || type.getName().contains("$$")
                || HibernateValues.withoutProxy(type) != type
                || Modifier.isAbstract(type.getModifiers())) {
            throw Refusal.of(type, "is a generated or abstract class");
        }
        if (AutoCloseable.class.isAssignableFrom(type)) {
            throw Refusal.of(type, "is a resource that must be closed");
        }
        if (type.isAnonymousClass() || Classes.stateOf(type).stream().anyMatch(Field::isSynthetic)) {
            throw Refusal.of(type, "is an anonymous or inner class, which holds on to its surroundings");
        }
        Class<?> base = type;
        while (!Classes.isJdk(base)) {
            base = base.getSuperclass();
        }
        if (!STATELESS_BASES.contains(base)) {
            throw Refusal.of(type, "extends " + base.getName() + ", whose state cannot be read");
        }
    }

    /** A Kotlin {@code object}, or its like in Java, is compared by identity. */
    private static @Nullable Object singletonOf(Class<?> type) throws IllegalAccessException {
        if (!Classes.stateOf(type).isEmpty()
                || !Arrays.stream(type.getDeclaredConstructors()).allMatch(Forms::isPrivate)) {
            return null;
        }
        for (Field field : type.getDeclaredFields()) {
            if (field.getName().equals("INSTANCE") && field.getType() == type && field.trySetAccessible()) {
                return field.get(null);
            }
        }
        return null;
    }

    private static boolean isPrivate(Constructor<?> constructor) {
        return Modifier.isPrivate(constructor.getModifiers());
    }
}
