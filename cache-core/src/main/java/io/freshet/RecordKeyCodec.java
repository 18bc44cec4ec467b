package io.freshet;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Composite keys: one part for each component of a record. */
final class RecordKeyCodec<K> implements KeyCodec<K> {

    private final Constructor<K> constructor;
    private final List<Method> accessors = new ArrayList<>();
    private final List<ScalarKeyCodec<?>> components = new ArrayList<>();

    RecordKeyCodec(Class<K> type) {
        RecordComponent[] declared = type.getRecordComponents();
        for (RecordComponent component : declared) {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            accessors.add(accessor);
            components.add(new ScalarKeyCodec<>(component.getType()));
        }
        try {
            constructor = type.getDeclaredConstructor(
                    Arrays.stream(declared).map(RecordComponent::getType).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(type.getName() + " has no canonical constructor", e);
        }
        constructor.setAccessible(true);
    }

    @Override
    public List<@Nullable String> toParts(K key) {
        List<@Nullable String> parts = new ArrayList<>(accessors.size());
        try {
            for (Method accessor : accessors) {
                Object component = accessor.invoke(key);
                parts.add(component == null ? null : Keys.part(component));
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot read a key of " + constructor.getName(), e);
        }
        return parts;
    }

    @Override
    public K fromParts(List<@Nullable String> parts) {
        if (parts.size() != components.size()) {
            throw new IllegalArgumentException("The key must have " + components.size() + " parts");
        }
        @Nullable Object[] arguments = new Object[parts.size()];
        for (int i = 0; i < arguments.length; i++) {
            String part = parts.get(i);
            arguments[i] = part == null ? null : components.get(i).parse(part);
        }
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot rebuild a key of " + constructor.getName(), e);
        }
    }
}
