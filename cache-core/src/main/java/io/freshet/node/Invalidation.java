package io.freshet.node;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keys of one cache, or tags, to be invalidated.
 *
 * @param keys in their text form, or null for a clear
 */
public record Invalidation(String cache, @Nullable Collection<String> keys) {
    /** Throws {@link IllegalArgumentException} for a tag that is empty or too long. */
    public static Invalidation ofTags(Collection<String> tags) {
        return new Invalidation(Tags.CACHE, Tags.texts(tags));
    }

    static Invalidation of(String cache, String key) {
        return new Invalidation(cache, List.of(key));
    }
}
