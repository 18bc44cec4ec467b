package io.freshet.values;

import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What one process knows of its types, and so which class a name from Redis may stand for. Thread-safe; only grows. */
final class Catalogue {

    /** Class loaders keep every name that they are asked for, found or not, and the JVM every array class. */
    static final int MAX_FOREIGN_NAMES = 2048;

    private static final int MAX_NAME_CHARS = 1024;
    private static final String TOO_MANY_DIMENSIONS = "[".repeat(9);

    private static final Pattern ARRAY = Pattern.compile("(\\[+)(?:L(.+);|[ZBCSIJFD])");
    private static final Pattern ORGANISATION = Pattern.compile("([^.]+\\.){1,2}");

    private final ClassLoader classLoader;
    private final Map<String, Class<?>> trusted = new ConcurrentHashMap<>();
    private final Set<String> foreignNames = ConcurrentHashMap.newKeySet();
    private final Memo<DeclaredType, Slot> slots = new Memo<>(type -> new Slot(type, this));
    private final Memo<Class<?>, Structure> structures = new Memo<>(type -> Structure.of(DeclaredType.of(type)));
    private final Memo<Class<?>, Structure> encoded = new Memo<>(this::trustEncoded);

    Catalogue(ClassLoader classLoader) {
        this.classLoader = classLoader;
        Stream.of(DayOfWeek.class, Month.class, ChronoUnit.class, TimeUnit.class, RoundingMode.class)
                .forEach(type -> trusted.put(type.getName(), type));
    }

    Slot slot(DeclaredType type) {
        return slots.get(type);
    }

    /** Notes classes that this process has itself declared or encoded. */
    Structure trust(Structure structure) {
        structure.classes().forEach(type -> trusted.put(type.getName(), type));
        return structure;
    }

    /** An array's structure lists only its elements' class. */
    private Structure trustEncoded(Class<?> type) {
        trusted.put(type.getName(), type);
        return trust(structures.get(type));
    }

    /** Trusts a class that is being encoded, and returns the fingerprint to write beside its name. */
    long introduce(Class<?> type) {
        return fingerprint(encoded.get(type));
    }

    /** Finds a class that was read by name. It is not initialised, and the slot has yet to check that it fits. */
    Class<?> admit(String name, long fingerprint, Class<?> declared) {
        Class<?> type = find(name, declared);
        if (fingerprint(structures.get(type)) != fingerprint) {
            throw Refusal.of(type, "was written with another structure");
        }
        return type;
    }

    private Class<?> find(String name, Class<?> declared) {
        Class<?> known = trusted.get(name);
        if (known != null) {
            return known;
        }
        countForeign(name);
        Matcher array = ARRAY.matcher(name);
        if (!array.matches()) {
            return findSubtype(name, declared);
        }
        String component = array.group(2);
        if (component == null
                || (component.startsWith("java.") && !load(component).isEnum())) {
            // Its elements can only be built in or trusted, as under any type of the JDK.
            return load(name);
        }
        Class<?> type = find(component, Classes.innermostComponent(declared));
        for (int i = 0; i < array.group(1).length(); i++) {
            type = type.arrayType();
        }
        return type;
    }

    /** Past the limit a class is a miss until this process has encoded it, which the load after the miss does. */
    private void countForeign(String name) {
        if (name.length() > MAX_NAME_CHARS
                || name.startsWith(TOO_MANY_DIMENSIONS)
                || (foreignNames.size() >= MAX_FOREIGN_NAMES && !foreignNames.contains(name))) {
            throw new Refusal("the bytes name a class that this process does not look up");
        }
        foreignNames.add(name);
    }

    /** Whoever wrote an open type vouches for their own subtypes of it. The JDK's types are too wide for that. */
    private Class<?> findSubtype(String name, Class<?> declared) {
        if (!Classes.isJdk(declared) && name.startsWith(organisation(declared.getName()))) {
            Class<?> type = load(name);
            if (declared.isAssignableFrom(type)) {
                return type;
            }
        }
        throw Refusal.of(declared, "does not admit the class that the bytes name");
    }

    Class<?> load(String name) {
        try {
            return Class.forName(name, false, classLoader);
        } catch (ClassNotFoundException e) {
            throw new Refusal("the bytes name a class that is missing");
        }
    }

    private static String organisation(String className) {
        Matcher matcher = ORGANISATION.matcher(className);
        return matcher.lookingAt() ? matcher.group() : "";
    }

    private static long fingerprint(Structure structure) {
        return structure.digest().getLeastSignificantBits();
    }
}
