package io.freshet.values;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A collection or a map, written as its elements or as its keys and values in turn. */
final class ContainerForm extends CompositeForm {

    /** What an empty container is made from besides its size, such as a comparator. */
    record Setting(Part part, Function<Object, @Nullable Object> getter) {}

    interface EmptyContainer {
        Object create(int size, @Nullable Object setting);
    }

    private final @Nullable Setting setting;
    private final EmptyContainer factory;
    private final UnaryOperator<Object> finish;

    /**
     * The factory makes a mutable container. For a frozen result, {@code finish} copies it once it is full; otherwise it
     * wraps it while it is empty, so that the elements may refer to the result.
     */
    ContainerForm(
            List<Part> parts,
            @Nullable Setting setting,
            EmptyContainer factory,
            UnaryOperator<Object> finish,
            boolean frozen) {
        super(parts, frozen);
        this.setting = setting;
        this.factory = factory;
        this.finish = finish;
    }

    @Override
    @Nullable
    Object[] items(Object value) {
        return contents(value);
    }

    /** The elements of any collection, or the keys and values of any map. */
    static @Nullable Object[] contents(Object value) {
        if (value instanceof Collection<?> collection) {
            return collection.toArray();
        }
        List<@Nullable Object> items = new ArrayList<>();
        ((Map<?, ?>) value).forEach((key, mapped) -> {
            items.add(key);
            items.add(mapped);
        });
        return items.toArray();
    }

    @Override
    void writeHeader(Traversal traversal, Output output, Object value, int items) {
        output.writeVarInt(items / parts.length, true);
        if (setting != null) {
            setting.part.write(traversal, output, setting.getter.apply(value));
        }
    }

    @Override
    Object build(Traversal traversal, Input input) {
        int size = input.readVarInt(true);
        int count = traversal.claim((long) size * parts.length);
        Object container = factory.create(size, setting == null ? null : setting.part.read(traversal, input));
        Object view = isFrozen() ? null : finish.apply(container);
        if (view != null) {
            traversal.reference(view);
        }
        @Nullable Object[] items = readItems(traversal, input, count);
        boolean complete = fill(container, items);
        Object result = view == null ? finish.apply(container) : view;
        if (!(container instanceof List<?>) && traversal.mayBeInCycle()) {
            traversal.whenAllIsRead(() -> refill(container, items, result));
        } else if (!complete) {
            throw collapsed(container);
        }
        return result;
    }

    /** Keys in a cycle were hashed or compared before all their fields were set. */
    private void refill(Object container, @Nullable Object[] items, Object result) {
        if (container instanceof Map<?, ?> map) {
            map.clear();
        } else {
            ((Collection<?>) container).clear();
        }
        if (!fill(container, items) || items(result).length != items.length) {
            throw collapsed(container);
        }
        if (isFrozen()) {
            checkLookups(result);
        }
    }

    /** Returns whether every item found a place of its own. */
    @SuppressWarnings("unchecked") // The slots have checked the items.
    private static boolean fill(Object container, @Nullable Object[] items) {
        if (container instanceof Collection<?>) {
            Collection<@Nullable Object> collection = (Collection<@Nullable Object>) container;
            collection.addAll(Arrays.asList(items));
            return collection.size() == items.length;
        }
        Map<@Nullable Object, @Nullable Object> map = (Map<@Nullable Object, @Nullable Object>) container;
        for (int i = 0; i < items.length; i += 2) {
            map.put(items[i], items[i + 1]);
        }
        return map.size() * 2 == items.length;
    }

    private static Refusal collapsed(Object container) {
        return Refusal.of(container.getClass(), "would lose keys whose copies are equal");
    }

    /** Refuses a set or a map that cannot find its own keys. */
    static void checkLookups(Object container) {
        Collection<?> keys = container instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) container;
        if (keys instanceof Set<?> && !keys.stream().allMatch(keys::contains)) {
            throw Refusal.of(container.getClass(), "would not find the copies of its keys");
        }
    }
}
