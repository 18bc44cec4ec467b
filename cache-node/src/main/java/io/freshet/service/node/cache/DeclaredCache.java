package io.freshet.service.node.cache;

import io.freshet.Write;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cache that clients may invalidate. */
public sealed interface DeclaredCache permits TableCache, ApplicationCache {

    /** The key that a client means by this text. */
    String keyOf(String spelling);

    /** The key that a client means by these parts. */
    String keyOf(List<@Nullable String> parts);

    /** Removes whatever is cached for these keys, under any spelling. */
    Write invalidate(List<String> keys);

    Write clear();
}
