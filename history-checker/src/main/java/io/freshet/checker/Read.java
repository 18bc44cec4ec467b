package io.freshet.checker;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One answered request.
 *
 * @param minVersion the write's version that it carried, if any
 * @param revisions what it returned for each row
 */
public record Read<K>(
        String node, long began, long ended, @Nullable String minVersion, Map<K, Long> revisions) {}
