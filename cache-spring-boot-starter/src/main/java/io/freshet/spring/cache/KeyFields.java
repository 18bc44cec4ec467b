package io.freshet.spring.cache;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/** Takes a record, a bean or a {@link SimpleKey} apart into the values that make it a key. Thread-safe. */
final class KeyFields {
    private static final SpringObjenesis OBJENESIS = new SpringObjenesis();

    private static final ClassValue<KeyFields> BY_TYPE = new ClassValue<>() {
        @Override
        protected KeyFields computeValue(Class<?> type) {
            return new KeyFields(type);
        }
    };

    private final Class<?> type;
    private final List<Field> fields = new ArrayList<>();
    private final boolean comparesItself;

    private KeyFields(Class<?> type) {
        this.type = type;
        comparesItself = overrides("equals", Object.class);
        if (type.isRecord()) {
            for (RecordComponent component : type.getRecordComponents()) {
                fields.add(requireNonNull(ReflectionUtils.findField(type, component.getName())));
            }
        } else {
            ReflectionUtils.doWithFields(type, fields::add, field -> !Modifier.isStatic(field.getModifiers()));
            fields.sort(Comparator.comparing(Field::getName));
        }
        if (!comparesItself && !overrides("toString")) {
            throw unusable("it has neither equals nor toString of its own");
        }
        if (type.isHidden() || Proxy.isProxyClass(type) || type.getName().matches(".*\\$(\\$|HibernateProxy).*")) {
            throw unusable("it is a proxy");
        }
        if (!fields.stream().allMatch(Field::trySetAccessible)) {
            throw unusable("its fields cannot be read");
        }
    }

    private boolean overrides(String name, Class<?>... parameters) {
        return requireNonNull(ReflectionUtils.findMethod(type, name, parameters))
                        .getDeclaringClass()
                != Object.class;
    }

    private IllegalArgumentException unusable(String reason) {
        return new IllegalArgumentException(type.getName() + " cannot be a cache key, since " + reason
                + ". Name its id in the annotation's key, or use a record.");
    }

    static List<@Nullable Object> of(Object key) {
        if (key instanceof SimpleKey) {
            return elements(requireNonNull(
                    ReflectionUtils.getField(BY_TYPE.get(SimpleKey.class).field("params"), key)));
        }
        return BY_TYPE.get(key.getClass()).values(key);
    }

    static List<@Nullable Object> elements(Object collectionOrArray) {
        List<@Nullable Object> elements = new ArrayList<>();
        if (collectionOrArray instanceof Iterable<?> iterable) {
            iterable.forEach(elements::add);
        } else {
            Collections.addAll(elements, ObjectUtils.toObjectArray(collectionOrArray));
        }
        return elements;
    }

    private Field field(String name) {
        return fields.stream()
                .filter(field -> field.getName().equals(name))
                .findAny()
                .orElseThrow();
    }

    private List<@Nullable Object> values(Object key) {
        List<@Nullable Object> values = new ArrayList<>(fields.size());
        fields.forEach(field -> values.add(ReflectionUtils.getField(field, key)));
        if (!comparesItself || type.isRecord()) {
            return values;
        }
        List<@Nullable Object> all = new ArrayList<>(values);
        blankIgnored(key, values);
        int[] counting = IntStream.range(0, values.size())
                .filter(i -> !Objects.equals(values.get(i), blank(fields.get(i))))
                .toArray();
        if (counting.length == 0) {
            // Such as a filter that inherits an entity's equals and has no id: all of them would be one entry.
            return all;
        }
        // An entity is spelt as its id, so that SQL can name it and a release that adds a field keeps its key.
        return counting.length == 1 && fields.get(counting[0]).getName().equals("id")
                ? values.subList(counting[0], counting[0] + 1)
                : values;
    }

    /**
     * Equal keys must be one entry, or an eviction would miss it. So a field that {@code equals} ignores, as an
     * entity's does all but the id, counts as blank.
     */
    private void blankIgnored(Object key, List<@Nullable Object> values) {
        Object twin = OBJENESIS.newInstance(type);
        for (int i = 0; i < fields.size(); i++) {
            ReflectionUtils.setField(fields.get(i), twin, values.get(i));
        }
        if (!areEqual(key, twin)) {
            throw unusable("it is not equal to a copy of itself");
        }
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            Object blank = blank(field);
            ReflectionUtils.setField(field, twin, blank);
            if (areEqual(key, twin)) {
                values.set(i, blank);
            } else {
                ReflectionUtils.setField(field, twin, values.get(i));
                if (holdsHashCode(field, values.get(i), key)) {
                    values.set(i, blank);
                }
            }
        }
    }

    /** An {@code equals} may compare it as a shortcut, but it can differ between processes. */
    private static boolean holdsHashCode(Field field, @Nullable Object value, Object key) {
        return field.getName().equals("hashCode") && value instanceof Integer hash && hash == key.hashCode();
    }

    private static @Nullable Object blank(Field field) {
        return field.getType().isPrimitive() ? Array.get(Array.newInstance(field.getType(), 1), 0) : null;
    }

    private static boolean areEqual(Object key, Object twin) {
        try {
            return key.equals(twin) && twin.equals(key);
        } catch (RuntimeException e) {
            // It needed the field that was blanked.
            return false;
        }
    }
}
