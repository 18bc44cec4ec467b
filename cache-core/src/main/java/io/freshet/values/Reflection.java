package io.freshet.values;

import java.lang.reflect.InvocationTargetException;
import org.jspecify.annotations.Nullable;

/** A reflective call, whose failure becomes a refusal. */
interface Reflection<T extends @Nullable Object> {

    T run() throws ReflectiveOperationException;

    static <T extends @Nullable Object> T call(Reflection<T> reflection) {
        try {
            return reflection.run();
        } catch (InvocationTargetException e) {
            throw Refusal.from(e.getTargetException());
        } catch (ReflectiveOperationException e) {
            throw Refusal.from(e);
        }
    }
}
