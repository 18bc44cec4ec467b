package io.freshet.values;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The objects that one walk has met. Most values hold few, and a search of those costs less than their hash codes. */
final class Visited {
    private final Object[] first = new Object[8];
    private int count;
    private @Nullable Set<Object> rest;

    /** Returns whether it is new. */
    @SuppressWarnings("ReferenceEquality")
    boolean add(Object object) {
        for (int i = 0; i < count; i++) {
            if (first[i] == object) {
                return false;
            }
        }
        if (count < first.length) {
            first[count++] = object;
            return true;
        }
        if (rest == null) {
            rest = Collections.newSetFromMap(new IdentityHashMap<>());
        }
        return rest.add(object);
    }
}
