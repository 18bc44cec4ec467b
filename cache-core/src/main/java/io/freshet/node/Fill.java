package io.freshet.node;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A value as a loader or a writer hands it over.
 *
 * @param absent whether it stands for a key that does not exist, and so gets the shorter TTL
 * @param tags it goes when one of these is invalidated
 * @param keep if not, it is for its caller alone
 */
public record Fill<V>(@Nullable V value, boolean absent, Collection<String> tags, boolean keep) {
    public static <V> Fill<V> of(@Nullable V value, Collection<String> tags) {
        return new Fill<>(value, value == null, tags, true);
    }
}
