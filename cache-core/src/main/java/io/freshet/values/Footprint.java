package io.freshet.values;

import io.freshet.values.CompositeForm.Part;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that a value retains. A composite counts once, and a leaf wherever it stands, as in a copy. */
final class Footprint {

    /** For an object that has no form, and so cannot be looked into. */
    private static final int OPAQUE_BYTES = 1024;

    /** The initialiser behind one of Hibernate's proxies. */
    private static final long PROXY_STATE = HeapLayout.object(16, 32);

    private record Held(CompositeForm form, Object value) {}

    private final Deque<Held> unvisited = new ArrayDeque<>(4);
    private final Visited seen = new Visited();
    private final boolean encodable;

    private Footprint(boolean encodable) {
        this.encodable = encodable;
    }

    static long of(Slot slot, Object value, boolean encodable) {
        Footprint footprint = new Footprint(encodable);
        long bytes = footprint.visit(slot, value);
        while (!footprint.unvisited.isEmpty()) {
            bytes += footprint.open(footprint.unvisited.removeLast());
        }
        return bytes;
    }

    @SuppressWarnings("ReferenceEquality")
    private long visit(Slot slot, Object held) {
        try {
            Object value = HibernateValues.loaded(held);
            long proxy = value == held ? 0 : HeapLayout.instance(held.getClass()) + PROXY_STATE;
            if (!(slot.formOf(value.getClass()) instanceof CompositeForm form)) {
                return OwnBytes.ofLeaf(value);
            }
            if (!encodable && form instanceof ContainerForm && Views.isView(value.getClass())) {
                // Reading it might load a lazy collection, which only encoding rules out.
                Views.check(value);
            }
            if (!seen.add(held)) {
                return 0;
            }
            unvisited.add(new Held(form, value));
            return proxy;
        } catch (RuntimeException | LinkageError e) {
            return seen.add(held) ? OPAQUE_BYTES : 0;
        }
    }

    private long open(Held held) {
        try {
            @Nullable Object[] items = held.form.items(held.value);
            long bytes = OwnBytes.ofComposite(held.form, held.value, items);
            for (int i = 0; i < items.length; i++) {
                Part part = held.form.partOf(i);
                Object item = items[i];
                if (item != null && !part.primitive()) {
                    bytes += visit(part.slot(), item);
                }
            }
            return bytes;
        } catch (RuntimeException | LinkageError e) {
            return OPAQUE_BYTES;
        }
    }
}
