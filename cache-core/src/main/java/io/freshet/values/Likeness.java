package io.freshet.values;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells a defensive copy from a changed value. It goes by forms, and only so deep, since an application's equals may be
 * missing or follow a cycle for ever.
 */
final class Likeness {

    private static final int MAX_DEPTH = 4;

    private Likeness() {}

    static boolean holds(Slot slot, @Nullable Object given, @Nullable Object kept) {
        return holds(slot, given, kept, MAX_DEPTH);
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean holds(Slot slot, @Nullable Object given, @Nullable Object kept, int depth) {
        if (given == kept || given == null || kept == null) {
            return given == kept;
        }
        if (!(slot.formOf(given.getClass()) instanceof CompositeForm form)) {
            return !(isScalar(given) || given.getClass().isArray()) || Objects.deepEquals(given, kept);
        }
        if (given instanceof Map<?, ?> before && kept instanceof Map<?, ?> after) {
            return before.size() == after.size()
                    && (depth == 0 || !(form instanceof ContainerForm) || sameEntries(form, before, after, depth));
        }
        if (given instanceof Collection<?> before && kept instanceof Collection<?> after) {
            if (before.size() != after.size()) {
                return false;
            }
            if (!(form instanceof ContainerForm && before instanceof List<?> && after instanceof List<?>)) {
                return !(after instanceof Set<?>)
                        || before.stream().filter(Likeness::isScalar).allMatch(after::contains);
            }
        } else if (given.getClass() != kept.getClass()) {
            return true;
        }
        return depth == 0 || sameItems(form, form.items(given), form.items(kept), depth);
    }

    private static boolean sameItems(CompositeForm form, @Nullable Object[] given, @Nullable Object[] kept, int depth) {
        boolean same = given.length == kept.length;
        for (int i = 0; same && i < given.length; i++) {
            same = holds(form.partOf(i).slot(), given[i], kept[i], depth - 1);
        }
        return same;
    }

    private static boolean sameEntries(CompositeForm form, Map<?, ?> given, Map<?, ?> kept, int depth) {
        return given.entrySet().stream()
                .filter(entry -> isScalar(entry.getKey()))
                .allMatch(entry -> holds(form.partOf(1).slot(), entry.getValue(), kept.get(entry.getKey()), depth - 1));
    }

    private static boolean isScalar(@Nullable Object value) {
        return value instanceof Enum<?>
                || (value instanceof Comparable<?>
                        && Classes.isJdk(value.getClass())
                        && !(value instanceof StringBuilder));
    }
}
