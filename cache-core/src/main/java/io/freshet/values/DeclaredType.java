package io.freshet.values;

import static java.util.stream.Collectors.joining;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A type with its variables and wildcards resolved and primitives boxed. An array has its component's arguments; a raw
 * type has none.
 */
record DeclaredType(Class<?> raw, List<DeclaredType> arguments) {

    static final DeclaredType OBJECT = new DeclaredType(Object.class, List.of());

    /** Ends the growth of a type such as {@code Node<T>} with a field {@code Node<List<T>>}. */
    private static final int MAX_NESTING = 8;

    static DeclaredType of(Type type) {
        return resolve(type, Map.of());
    }

    static DeclaredType of(Class<?> raw, DeclaredType... arguments) {
        return new DeclaredType(raw, List.of(arguments));
    }

    private static DeclaredType resolve(Type type, Map<Type, DeclaredType> bindings) {
        if (type instanceof Class<?> c) {
            return new DeclaredType(
                    c.isPrimitive() ? MethodType.methodType(c).wrap().returnType() : c, List.of());
        }
        if (type instanceof ParameterizedType generic) {
            return new DeclaredType(
                    of(generic.getRawType()).raw,
                    Arrays.stream(generic.getActualTypeArguments())
                            .map(argument -> resolve(argument, bindings))
                            .map(argument -> argument.nesting() < MAX_NESTING ? argument : OBJECT)
                            .toList());
        }
        if (type instanceof GenericArrayType array) {
            Type componentType = array.getGenericComponentType();
            DeclaredType component = resolve(componentType, bindings);
            return new DeclaredType(
                    (componentType instanceof Class<?> c ? c : component.raw).arrayType(), component.arguments);
        }
        if (type instanceof WildcardType wildcard && wildcard.getUpperBounds().length > 0) {
            return resolve(wildcard.getUpperBounds()[0], bindings);
        }
        if (type instanceof TypeVariable<?> variable) {
            // The bound may mention the variable itself.
            Map<Type, DeclaredType> inBound = new HashMap<>(bindings);
            DeclaredType given = inBound.put(variable, OBJECT);
            if (OBJECT.equals(given) && variable.getBounds()[0] instanceof ParameterizedType bound) {
                return of(bound.getRawType());
            }
            DeclaredType bound = resolve(variable.getBounds()[0], inBound);
            return given != null && bound.raw.isAssignableFrom(given.raw) ? given : bound;
        }
        return OBJECT;
    }

    private int nesting() {
        return 1 + arguments.stream().mapToInt(DeclaredType::nesting).max().orElse(0);
    }

    /** The type of a field that this class declares or inherits. */
    DeclaredType typeOf(Field field) {
        return resolve(
                field.getGenericType(), widenTo(field.getDeclaringClass()).bindings());
    }

    /** What this type gives a supertype as an argument; {@code Object} if it does not say. */
    DeclaredType argumentOf(Class<?> supertype, int index) {
        List<DeclaredType> given = widenTo(supertype).arguments;
        return index < given.size() ? given.get(index) : OBJECT;
    }

    private DeclaredType widenTo(Class<?> supertype) {
        if (raw == supertype) {
            return this;
        }
        for (Type parent : parents(raw)) {
            if (supertype.isAssignableFrom(of(parent).raw)) {
                return resolve(parent, bindings()).widenTo(supertype);
            }
        }
        return OBJECT;
    }

    /** A subclass with the arguments that this type implies: from {@code Page<Dto>}, {@code PageImpl<Dto>}. */
    DeclaredType narrowTo(Class<?> subclass) {
        if (raw == subclass) {
            return this;
        }
        if (subclass.isArray()) {
            return new DeclaredType(subclass, List.of());
        }
        Map<Type, DeclaredType> implied = new HashMap<>();
        for (Type parent : parents(subclass)) {
            Class<?> parentClass = of(parent).raw;
            if (!arguments.isEmpty() && raw.isAssignableFrom(parentClass)) {
                narrowTo(parentClass).match(parent, implied);
            }
        }
        return new DeclaredType(
                subclass,
                Arrays.stream(subclass.getTypeParameters())
                        .map(variable -> resolve(variable, implied))
                        .toList());
    }

    private void match(Type pattern, Map<Type, DeclaredType> implied) {
        if (pattern instanceof TypeVariable<?> && !equals(OBJECT)) {
            implied.put(pattern, this);
        } else if (pattern instanceof ParameterizedType generic && generic.getRawType() == raw) {
            Type[] patterns = generic.getActualTypeArguments();
            for (int i = 0; i < Math.min(patterns.length, arguments.size()); i++) {
                arguments.get(i).match(patterns[i], implied);
            }
        }
    }

    private Map<Type, DeclaredType> bindings() {
        Map<Type, DeclaredType> bindings = new HashMap<>();
        Type[] variables = raw.getTypeParameters();
        for (int i = 0; i < Math.min(variables.length, arguments.size()); i++) {
            bindings.put(variables[i], arguments.get(i));
        }
        return bindings;
    }

    private static List<Type> parents(Class<?> type) {
        List<Type> parents = new ArrayList<>(List.of(type.getGenericInterfaces()));
        if (type.getGenericSuperclass() != null) {
            parents.add(0, type.getGenericSuperclass());
        }
        return parents;
    }

    @Override
    public String toString() {
        return arguments.isEmpty()
                ? raw.getTypeName()
                : arguments.stream().map(DeclaredType::toString).collect(joining(", ", raw.getTypeName() + '<', ">"));
    }
}
