package io.freshet.values;

import io.freshet.values.CompositeForm.Part;
import io.freshet.values.ContainerForm.EmptyContainer;
import io.freshet.values.ContainerForm.Setting;
import java.util.AbstractMap.SimpleEntry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JDK's collections and holders, and what each comes back as. The first kind that covers a class takes it. */
@SuppressWarnings({"unchecked", "rawtypes", "JdkObsolete"}) // Elements are typed by their slots, not by the compiler.
final class JdkContainers {

    private static final Pattern IMMUTABLE = Pattern.compile("java\\.util\\.ImmutableCollections\\$.*"
            + "|java\\.util\\.Collections\\$(Empty|Singleton|Copies)(List|Set|Map)"
            + "|kotlin\\.collections\\.Empty(List|Set|Map)");
    private static final Pattern UNMODIFIABLE =
            Pattern.compile("java\\.util\\.Collections\\$Unmodifiable.*|kotlin\\.collections\\.builders\\..*Builder");

    private static final EmptyContainer LIST = (size, none) -> new ArrayList<>(size);
    private static final EmptyContainer SET = (size, none) -> new LinkedHashSet<>(capacity(size));
    private static final EmptyContainer MAP = (size, none) -> new LinkedHashMap<>(capacity(size));
    private static final EmptyContainer TREE_SET = (size, order) -> new TreeSet<>((Comparator) order);
    private static final EmptyContainer TREE_MAP = (size, order) -> new TreeMap<>((Comparator) order);

    static final List<BuiltIn> ALL = List.of(
            immutable(List.class, LIST, JdkContainers::immutableList),
            immutable(Set.class, SET, JdkContainers::immutableSet),
            immutable(Map.class, MAP, JdkContainers::immutableMap),
            unmodifiable(SortedSet.class, TREE_SET, set -> Collections.unmodifiableNavigableSet((NavigableSet) set)),
            unmodifiable(SortedMap.class, TREE_MAP, map -> Collections.unmodifiableNavigableMap((NavigableMap) map)),
            unmodifiable(List.class, LIST, Collections::unmodifiableList),
            unmodifiable(Set.class, SET, Collections::unmodifiableSet),
            unmodifiable(Map.class, MAP, Collections::unmodifiableMap),
            unmodifiable(Collection.class, LIST, Collections::unmodifiableCollection),
            same(HashSet.class, (size, none) -> new HashSet<>(capacity(size))),
            same(HashMap.class, (size, none) -> new HashMap<>(capacity(size))),
            same(
                    LinkedHashMap.class,
                    (size, byAccess) -> new LinkedHashMap<>(capacity(size), 0.75f, Boolean.TRUE.equals(byAccess))),
            same(LinkedList.class, (size, none) -> new LinkedList<>()),
            same(Vector.class, (size, none) -> new Vector<>(size)),
            same(ArrayDeque.class, (size, none) -> new ArrayDeque<>(size)),
            same(PriorityQueue.class, (size, order) -> new PriorityQueue<>((Comparator) order)),
            same(CopyOnWriteArrayList.class, (size, none) -> new CopyOnWriteArrayList<>()),
            same(CopyOnWriteArraySet.class, (size, none) -> new CopyOnWriteArraySet<>()),
            same(ConcurrentLinkedQueue.class, (size, none) -> new ConcurrentLinkedQueue<>()),
            same(ConcurrentHashMap.class, (size, none) -> new ConcurrentHashMap<>(size)),
            same(ConcurrentSkipListSet.class, (size, order) -> new ConcurrentSkipListSet<>((Comparator) order)),
            same(ConcurrentSkipListMap.class, (size, order) -> new ConcurrentSkipListMap<>((Comparator) order)),
            plain(EnumSet.class, (size, constant) -> EnumSet.noneOf(enumOf(constant))),
            plain(EnumMap.class, (size, constant) -> new EnumMap<>(enumOf(constant))),
            plain(SortedSet.class, TREE_SET),
            plain(SortedMap.class, TREE_MAP),
            plain(List.class, LIST),
            plain(Set.class, SET),
            plain(Map.class, MAP),
            plain(Collection.class, LIST),
            holder(Optional.class, true, optional -> optional.orElse(null), Optional::ofNullable),
            holder(
                    AtomicReference.class,
                    false,
                    AtomicReference::get,
                    held -> new AtomicReference<@Nullable Object>(held)),
            entry("immutable entry", Map.entry(0, 0).getClass()::equals, true),
            entry("entry", type -> Map.Entry.class.isAssignableFrom(type) && Classes.isJdk(type), false));

    private JdkContainers() {}

    private static <C> BuiltIn immutable(Class<C> face, EmptyContainer factory, Function<C, Object> copy) {
        return container("immutable", face, named(IMMUTABLE), factory, full -> copy.apply(face.cast(full)), true);
    }

    private static <C> BuiltIn unmodifiable(Class<C> face, EmptyContainer factory, Function<C, Object> wrap) {
        return container("view", face, named(UNMODIFIABLE), factory, empty -> wrap.apply(face.cast(empty)), false);
    }

    private static BuiltIn same(Class<?> type, EmptyContainer factory) {
        return container("same", type, type::equals, factory, UnaryOperator.identity(), false);
    }

    private static BuiltIn plain(Class<?> face, EmptyContainer factory) {
        return container("plain", face, JdkContainers::isOnlyItsElements, factory, UnaryOperator.identity(), false);
    }

    /** The exceptions behave in ways that a plain copy would not: identity, weak keys, defaults, blocking. */
    private static boolean isOnlyItsElements(Class<?> type) {
        return HibernateValues.isCollection(type)
                || (Classes.isJdk(type)
                        && Stream.of(IdentityHashMap.class, WeakHashMap.class, Properties.class, Queue.class)
                                .noneMatch(special -> special.isAssignableFrom(type)));
    }

    private static Predicate<Class<?>> named(Pattern names) {
        return type -> names.matcher(type.getName()).matches();
    }

    private static BuiltIn container(
            String manner,
            Class<?> face,
            Predicate<Class<?>> covers,
            EmptyContainer factory,
            UnaryOperator<Object> finish,
            boolean frozen) {
        return new BuiltIn(
                manner + ' ' + face.getName(),
                type -> face.isAssignableFrom(type) && covers.test(type),
                (declared, catalogue) -> {
                    List<Part> parts = Map.class.isAssignableFrom(face)
                            ? keyAndValue(declared, Map.class, catalogue)
                            : List.of(new Part("[]", catalogue.slot(declared.argumentOf(Iterable.class, 0))));
                    return new ContainerForm(parts, setting(face, parts.get(0), catalogue), factory, finish, frozen);
                });
    }

    static List<Part> keyAndValue(DeclaredType declared, Class<?> face, Catalogue catalogue) {
        return List.of(
                new Part("[key]", catalogue.slot(declared.argumentOf(face, 0))),
                new Part("[value]", catalogue.slot(declared.argumentOf(face, 1))));
    }

    private static @Nullable Setting setting(Class<?> face, Part key, Catalogue catalogue) {
        Part order = new Part(".comparator", catalogue.slot(DeclaredType.of(Comparator.class)));
        if (SortedSet.class.isAssignableFrom(face)) {
            return new Setting(order, set -> ((SortedSet) set).comparator());
        }
        if (SortedMap.class.isAssignableFrom(face)) {
            return new Setting(order, map -> ((SortedMap) map).comparator());
        }
        if (face == LinkedHashMap.class) {
            Part byAccess = new Part(".accessOrder", catalogue.slot(DeclaredType.of(Boolean.class)));
            return new Setting(byAccess, JdkContainers::isInAccessOrder);
        }
        if (face == PriorityQueue.class) {
            return new Setting(order, queue -> ((PriorityQueue) queue).comparator());
        }
        if (face == EnumSet.class || face == EnumMap.class) {
            return new Setting(
                    key, container -> anyConstant(container, key.slot().type().raw()));
        }
        return null;
    }

    /** The map will not tell, but a clone of it behaves alike. */
    private static boolean isInAccessOrder(Object map) {
        Map<Boolean, Boolean> clone = (Map<Boolean, Boolean>) ((LinkedHashMap) map).clone();
        clone.clear();
        Stream.of(false, true, false).forEach(key -> clone.put(key, key));
        return clone.keySet().iterator().next();
    }

    /** A constant stands for its enum, which neither EnumSet nor EnumMap will tell. */
    private static Object anyConstant(Object container, Class<?> declaredKey) {
        Collection<?> constants;
        if (container instanceof EnumSet set) {
            constants = set.isEmpty() ? EnumSet.complementOf(set) : set;
        } else {
            constants = declaredKey.isEnum() ? List.of(declaredKey.getEnumConstants()) : ((Map) container).keySet();
        }
        if (constants.isEmpty()) {
            throw Refusal.of(container.getClass(), "is empty, and its enum is not declared");
        }
        return constants.iterator().next();
    }

    private static Class enumOf(@Nullable Object constant) {
        return ((Enum) Objects.requireNonNull(constant)).getDeclaringClass();
    }

    private static int capacity(int size) {
        return size + size / 3 + 1;
    }

    /** Unlike {@code List.copyOf}, this allows nulls, also as the argument of {@code contains}. */
    private static Object immutableList(List<?> list) {
        return list.stream().toList();
    }

    /** The small ones allow null, as the classes that they may have come from do. */
    private static Object immutableSet(Set<?> set) {
        return switch (set.size()) {
            case 0 -> Collections.emptySet();
            case 1 -> Collections.singleton(set.iterator().next());
            default -> Set.of(set.toArray());
        };
    }

    private static Object immutableMap(Map<?, ?> map) {
        if (map.size() == 1) {
            Map.Entry<?, ?> only = map.entrySet().iterator().next();
            return Collections.singletonMap(only.getKey(), only.getValue());
        }
        return map.isEmpty() ? Collections.emptyMap() : Map.copyOf(map);
    }

    private static <H> BuiltIn holder(
            Class<H> type, boolean frozen, Function<H, @Nullable Object> get, Function<@Nullable Object, H> make) {
        return new BuiltIn(
                type.getName(),
                type::equals,
                (declared, catalogue) -> new AssembledForm(
                        List.of(new Part(".get()", catalogue.slot(declared.argumentOf(type, 0)))),
                        frozen,
                        holder -> new @Nullable Object[] {get.apply(type.cast(holder))},
                        items -> make.apply(items[0])));
    }

    private static BuiltIn entry(String name, Predicate<Class<?>> covers, boolean frozen) {
        return new BuiltIn(
                name,
                covers,
                (declared, catalogue) -> new AssembledForm(
                        keyAndValue(declared, Map.Entry.class, catalogue),
                        frozen,
                        entry -> new Object[] {((Map.Entry) entry).getKey(), ((Map.Entry) entry).getValue()},
                        items -> frozen
                                ? Map.entry(Objects.requireNonNull(items[0]), Objects.requireNonNull(items[1]))
                                : new SimpleEntry(items[0], items[1])));
    }
}
