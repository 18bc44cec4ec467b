package io.freshet.node;

import io.freshet.node.CacheSettings.Consistency;
import java.util.Collection;
import java.util.function.Function;

/** Knows which writes wait for every node. Thread-safe. */
final class StrongCaches {

    private final Function<String, CacheSettings> settings;
    private volatile boolean any;

    StrongCaches(NodeSettings node) {
        settings = node.caches();
        any = node.anyStrong();
    }

    void opened(String cache) {
        if (isStrong(cache)) {
            any = true;
        }
    }

    boolean anyOf(Collection<String> caches) {
        return caches.stream().anyMatch(this::isStrong);
    }

    /** A tag may be on an entry of any cache. */
    boolean isStrong(String cache) {
        return cache.equals(Tags.CACHE) ? any : settings.apply(cache).consistency() == Consistency.STRONG;
    }
}
