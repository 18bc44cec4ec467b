package io.freshet.values;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.UnaryOperator;

/** Sees through Hibernate's lazy loading without causing any, by reflection so that Hibernate is optional. */
final class HibernateValues {

    private static final String PROXY = "org.hibernate.proxy.HibernateProxy";
    private static final String COLLECTION = "org.hibernate.collection.spi.PersistentCollection";
    private static final String ENHANCED = "org.hibernate.engine.spi.PersistentAttributeInterceptable";

    private static final ClassValue<UnaryOperator<Object>> UNWRAPPERS = new ClassValue<>() {
        @Override
        protected UnaryOperator<Object> computeValue(Class<?> type) {
            return Reflection.call(() -> unwrapperOf(type));
        }
    };

    private HibernateValues() {}

    /** Returns the entity behind a proxy, and anything else as it is. Refuses what has yet to be loaded. */
    static Object loaded(Object value) {
        return UNWRAPPERS.get(value.getClass()).apply(value);
    }

    static boolean isCollection(Class<?> type) {
        return Classes.supertypeNamed(type, COLLECTION) != null;
    }

    static Class<?> withoutProxy(Class<?> type) {
        return type.getSuperclass() != null && Classes.supertypeNamed(type, PROXY) != null
                ? type.getSuperclass()
                : type;
    }

    /** Whether bytecode enhancement added the field, to tie an entity to its persistence context. */
    static boolean isBookkeeping(Field field) {
        return field.getName().startsWith("$$_hibernate_");
    }

    private static UnaryOperator<Object> unwrapperOf(Class<?> type) throws ReflectiveOperationException {
        Class<?> proxy = Classes.supertypeNamed(type, PROXY);
        if (proxy != null) {
            return proxyUnwrapper(proxy, withoutProxy(type));
        }
        Class<?> collection = Classes.supertypeNamed(type, COLLECTION);
        if (collection != null) {
            return collectionCheck(collection);
        }
        Class<?> enhanced = Classes.supertypeNamed(type, ENHANCED);
        if (enhanced != null) {
            return attributeCheck(enhanced, type);
        }
        return UnaryOperator.identity();
    }

    private static UnaryOperator<Object> proxyUnwrapper(Class<?> proxy, Class<?> entity) throws NoSuchMethodException {
        Method getInitializer = proxy.getMethod("getHibernateLazyInitializer");
        Method isUninitialized = getInitializer.getReturnType().getMethod("isUninitialized");
        Method getImplementation = getInitializer.getReturnType().getMethod("getImplementation");
        return value -> Reflection.call(() -> {
            Object initializer = getInitializer.invoke(value);
            if ((boolean) isUninitialized.invoke(initializer)) {
                throw Refusal.of(entity, "is a lazy Hibernate proxy that has not been loaded");
            }
            return loaded(getImplementation.invoke(initializer));
        });
    }

    private static UnaryOperator<Object> collectionCheck(Class<?> collection) throws NoSuchMethodException {
        Method wasInitialized = collection.getMethod("wasInitialized");
        return value -> {
            if (!(boolean) Reflection.call(() -> wasInitialized.invoke(value))) {
                throw Refusal.of(value.getClass(), "is a lazy Hibernate collection that has not been loaded");
            }
            return value;
        };
    }

    /** In an enhanced entity, an attribute that has not been loaded is simply null. */
    private static UnaryOperator<Object> attributeCheck(Class<?> enhanced, Class<?> entity)
            throws ReflectiveOperationException {
        Method isLoaded = Class.forName("org.hibernate.Hibernate", false, enhanced.getClassLoader())
                .getMethod("isPropertyInitialized", Object.class, String.class);
        List<Field> fields = Classes.stateOf(entity);
        return value -> {
            for (Field field : fields) {
                if (!(boolean) Reflection.call(() -> isLoaded.invoke(null, value, field.getName()))) {
                    throw Refusal.of(entity, "has a lazy Hibernate attribute that has not been loaded")
                            .under('.' + field.getName());
                }
            }
            return value;
        };
    }
}
