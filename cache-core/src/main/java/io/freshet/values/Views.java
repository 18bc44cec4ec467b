package io.freshet.values;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.IdentityHashMap;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks what stands behind a wrapper such as {@code Collections.unmodifiableList}, without calling its methods. */
final class Views {

    private static final Pattern VIEW =
            Pattern.compile("java\\.util\\.Collections\\$(Unmodifiable|Synchronized|Checked|SetFromMap)[^$]*");

    private Views() {}

    static boolean isView(Class<?> type) {
        return VIEW.matcher(type.getName()).matches();
    }

    /** Refuses a view of a lazy collection, which reading would load, or of keys that its copy would match otherwise. */
    static void check(Object view) {
        try (Inspector inspector = new Inspector(view instanceof SortedSet<?> || view instanceof SortedMap<?, ?>)) {
            inspector.writeObject(view);
        } catch (IOException e) {
            throw Refusal.from(e);
        }
    }

    private static boolean hasOwnKeyRule(Object container) {
        return (container instanceof SortedSet<?> set && set.comparator() != null)
                || (container instanceof SortedMap<?, ?> map && map.comparator() != null)
                || container instanceof IdentityHashMap<?, ?>
                || SpringValues.CASE_INSENSITIVE_MAP.covers().test(container.getClass());
    }

    /**
     * The one way to see a view's fields without {@code --add-opens} is this hook. Nothing beyond the view is visited,
     * and no bytes are kept or ever read.
     */
    private static final class Inspector extends ObjectOutputStream {
        private final boolean showsComparator;

        Inspector(boolean showsComparator) throws IOException {
            super(OutputStream.nullOutputStream());
            this.showsComparator = showsComparator;
            enableReplaceObject(true);
        }

        @Override
        protected @Nullable Object replaceObject(Object held) {
            if (isView(held.getClass())) {
                return held;
            }
            HibernateValues.loaded(held);
            if (!showsComparator && hasOwnKeyRule(held)) {
                throw Refusal.of(held.getClass(), "is behind a view that hides how it compares keys");
            }
            return null;
        }
    }
}
