package io.freshet.spring.cache;

import io.freshet.node.Fill;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/**
 * What a Spring cache holds under a key. Methods of several types may share a cache, so each value names its own.
 *
 * @param keyKind see {@link CacheKey}
 */
record Stored(ValueType type, int keyKind, @Nullable Object value) {
    Fill<Stored> fill(Collection<String> tags, boolean keep) {
        return new Fill<>(this, ObjectUtils.unwrapOptional(value) == null, tags, keep);
    }
}
