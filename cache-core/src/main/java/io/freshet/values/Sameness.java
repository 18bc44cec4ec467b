package io.freshet.values;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether two decoded values hold the same data. It calls no application's equals, and ignores the order of sets
 * and maps, the classes of containers, and whether equal objects are one instance.
 *
 * <p>Each object gets a hash of what it holds itself. Each round mixes in the hashes of its items, until a round tells
 * no more objects apart. So cycles need no care, and a collision can only hide a difference.
 */
final class Sameness {

    private enum Order {
        SEQUENCE,
        SET,
        MAP
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Vertex(long own, Order order, int[] items) {}

    private static final int NULL = 0;

    private final Traversal traversal;
    private final List<Vertex> vertices = new ArrayList<>(List.of(new Vertex(0, Order.SEQUENCE, new int[0])));
    private final IdentityHashMap<Object, Integer> composites = new IdentityHashMap<>();

    private Sameness(Traversal traversal) {
        this.traversal = traversal;
    }

    static boolean holds(Traversal traversal, Slot slot, Object one, Object other) {
        Sameness both = new Sameness(traversal);
        return both.cannotTellApart(both.add(slot, one), both.add(slot, other));
    }

    private int add(Slot slot, @Nullable Object value) {
        if (value == null) {
            return NULL;
        }
        if (!(slot.formOf(value.getClass()) instanceof CompositeForm form)) {
            long own = 1;
            for (byte each : traversal.encode(slot, value)) {
                own = mix(own, each);
            }
            return add(new Vertex(own, Order.SEQUENCE, new int[0]));
        }
        Integer known = composites.get(value);
        if (known != null) {
            return known;
        }
        Order order = value instanceof Set<?> ? Order.SET : value instanceof Map<?, ?> ? Order.MAP : Order.SEQUENCE;
        // The fields of a library's set or map hold a table, whose layout may differ between processes.
        boolean byElements = order != Order.SEQUENCE && !(form instanceof ContainerForm);
        @Nullable Object[] items = byElements ? ContainerForm.contents(value) : form.items(value);
        String kind = byElements || form instanceof ContainerForm
                ? order.name()
                : value.getClass().getName();
        int[] added = new int[items.length];
        int index = add(new Vertex(kind.hashCode(), order, added));
        composites.put(value, index);
        for (int i = 0; i < items.length; i++) {
            added[i] = add(byElements ? slot.forAnything() : form.partOf(i).slot(), items[i]);
        }
        return index;
    }

    private int add(Vertex vertex) {
        vertices.add(vertex);
        return vertices.size() - 1;
    }

    private boolean cannotTellApart(int one, int other) {
        long[] hashes = vertices.stream().mapToLong(Vertex::own).toArray();
        int kindsBefore = 0;
        while (hashes[one] == hashes[other]) {
            int kinds = distinct(hashes);
            if (kinds <= kindsBefore) {
                return true;
            }
            kindsBefore = kinds;
            long[] before = hashes;
            hashes = vertices.stream()
                    .mapToLong(vertex -> refined(vertex, before))
                    .toArray();
        }
        return false;
    }

    private static long refined(Vertex vertex, long[] hashes) {
        int[] items = vertex.items();
        long held = 0;
        for (int i = 0; i < items.length; i += vertex.order() == Order.MAP ? 2 : 1) {
            held = switch (vertex.order()) {
                case SEQUENCE -> mix(held, hashes[items[i]]);
                case SET -> held + mix(0, hashes[items[i]]);
                case MAP -> held + mix(mix(0, hashes[items[i]]), hashes[items[i + 1]]);
            };
        }
        return mix(vertex.own(), held);
    }

    private static int distinct(long[] hashes) {
        long[] sorted = hashes.clone();
        Arrays.sort(sorted);
        int count = 1;
        for (int i = 1; i < sorted.length; i++) {
            count += sorted[i] == sorted[i - 1] ? 0 : 1;
        }
        return count;
    }

    private static long mix(long hash, long more) {
        long mixed = (hash * 31 + more + 1) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0xBF58476D1CE4E5B9L;
        return mixed ^ (mixed >>> 29);
    }
}
