package io.freshet.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.lang.reflect.Field;
import java.lang.reflect.MalformedParameterizedTypeException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** The classes that a type reaches through arguments, fields and sealed permits, and a digest of their layout. */
record Structure(Set<Class<?>> classes, UUID digest) {

    static Structure of(DeclaredType root) {
        Map<Class<?>, String> layouts = new HashMap<>();
        Deque<DeclaredType> reached = new ArrayDeque<>();
        reached.add(root);
        while (!reached.isEmpty()) {
            DeclaredType next = reached.remove();
            reached.addAll(next.arguments());
            layouts.computeIfAbsent(Classes.innermostComponent(next.raw()), type -> layout(type, reached));
        }
        String text = layouts.values().stream().sorted().collect(joining("\n", root + "\n", ""));
        return new Structure(Set.copyOf(layouts.keySet()), UUID.nameUUIDFromBytes(text.getBytes(UTF_8)));
    }

    private static String layout(Class<?> type, Deque<DeclaredType> reached) {
        try {
            if (type.isEnum()) {
                return type.getName() + Classes.constantsOf(type);
            }
            return Classes.isJdk(type) ? type.getName() : layoutOfFields(type, reached);
        } catch (LinkageError | TypeNotPresentException | MalformedParameterizedTypeException e) {
            // It mentions a missing class, so its values will be refused.
            return type.getName() + " unreadable";
        }
    }

    private static String layoutOfFields(Class<?> type, Deque<DeclaredType> reached) {
        StringBuilder layout = new StringBuilder(type.getName()).append(type.isRecord() ? " record" : " class");
        DeclaredType declared = DeclaredType.of(type);
        for (Field field : Classes.stateOf(type)) {
            DeclaredType fieldType = declared.typeOf(field);
            reached.add(fieldType);
            // The resolved type alone would not tell int from Integer, or one variable from another.
            layout.append(' ').append(field.getName()).append(':').append(fieldType);
            layout.append('=').append(field.getGenericType().getTypeName());
        }
        if (type.isSealed()) {
            for (Class<?> permitted : type.getPermittedSubclasses()) {
                reached.add(DeclaredType.of(permitted));
            }
        }
        return layout.toString();
    }
}
