package io.freshet.values;

import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides whether anything that a value reaches can change: by its type where that suffices, else by a walk. */
final class Immutability {

    private record Held(CompositeForm form, Object value) {}

    private final Deque<Held> unvisited = new ArrayDeque<>(4);
    private final Visited seen = new Visited();

    private Immutability() {}

    static boolean holdsFor(Slot slot, Object value) {
        return slot.isAlwaysImmutable()
                || (slot.formOf(value.getClass()).isFrozen() && new Immutability().walk(slot, value));
    }

    private boolean walk(Slot slot, Object root) {
        boolean immutable = visit(slot, root);
        while (immutable && !unvisited.isEmpty()) {
            Held next = unvisited.remove();
            @Nullable Object[] items = next.form.items(next.value);
            for (int i = 0; immutable && i < items.length; i++) {
                immutable = visit(next.form.partOf(i).slot(), items[i]);
            }
        }
        return immutable;
    }

    private boolean visit(Slot slot, @Nullable Object value) {
        if (value == null || slot.isAlwaysImmutable()) {
            return true;
        }
        Form form = slot.formOf(value.getClass());
        if (form.isFrozen()
                && form instanceof CompositeForm composite
                && mayHoldMutable(composite)
                && seen.add(value)) {
            unvisited.add(new Held(composite, value));
        }
        return form.isFrozen();
    }

    private static boolean mayHoldMutable(CompositeForm form) {
        for (CompositeForm.Part part : form.parts) {
            if (!part.slot().isAlwaysImmutable()) {
                return true;
            }
        }
        return false;
    }

    /** Whether the slot can hold only one class, which is frozen, and so on all the way down. */
    static boolean followsFromType(Slot slot) {
        return followsFromType(slot, new HashSet<>());
    }

    private static boolean followsFromType(Slot slot, Set<Slot> assumed) {
        Class<?> type = slot.type().raw();
        if (type.isEnum() || !assumed.add(slot)) {
            return true;
        }
        if (!Modifier.isFinal(type.getModifiers())) {
            return false;
        }
        Form form;
        try {
            form = slot.formOf(type);
        } catch (Refusal e) {
            // Such a slot may still hold null.
            return false;
        }
        return form.isFrozen()
                && (!(form instanceof CompositeForm composite)
                        || Arrays.stream(composite.parts).allMatch(part -> followsFromType(part.slot(), assumed)));
    }
}
