package io.freshet.values;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Map;

/** The bytes that this JVM gives one object or array. Where the JVM does not tell, nothing counts as compressed. */
final class HeapLayout {

    private static final int REFERENCE = Boolean.parseBoolean(option("UseCompressedOops", "false")) ? 4 : 8;
    private static final int HEADER = Boolean.parseBoolean(option("UseCompressedClassPointers", "false")) ? 12 : 16;
    private static final int ALIGNMENT = Integer.parseInt(option("ObjectAlignmentInBytes", "8"));

    private static final Map<Class<?>, Integer> PRIMITIVES = Map.of(
            boolean.class,
            1,
            byte.class,
            1,
            char.class,
            2,
            short.class,
            2,
            int.class,
            4,
            float.class,
            4,
            long.class,
            8,
            double.class,
            8);

    private static final ClassValue<Long> INSTANCES = new ClassValue<>() {
        @Override
        protected Long computeValue(Class<?> type) {
            int bytes = 0;
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    bytes += Modifier.isStatic(field.getModifiers()) ? 0 : widthOf(field.getType());
                }
            }
            return object(0, bytes);
        }
    };

    private HeapLayout() {}

    static long instance(Class<?> type) {
        return INSTANCES.get(type);
    }

    static long object(int references, int otherBytes) {
        return aligned(HEADER + (long) references * REFERENCE + otherBytes);
    }

    static long array(Class<?> component, long length) {
        return aligned(aligned(HEADER + Integer.BYTES) + length * widthOf(component));
    }

    private static int widthOf(Class<?> type) {
        return type.isPrimitive() ? PRIMITIVES.getOrDefault(type, Long.BYTES) : REFERENCE;
    }

    private static long aligned(long bytes) {
        return (bytes + ALIGNMENT - 1) & -ALIGNMENT;
    }

    private static String option(String name, String otherwise) {
        try {
            return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .getVMOption(name)
                    .getValue();
        } catch (RuntimeException | LinkageError e) {
            return otherwise;
        }
    }
}
