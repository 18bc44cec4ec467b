package io.freshet.spring.cache;

import io.freshet.node.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.springframework.cache.CacheManager;

/** Gives Spring's cache abstraction this node's caches. Each is made when it is first named. Thread-safe. */
public final class FreshetCacheManager implements CacheManager {
    /** For annotations that name their {@code cacheManager}. */
    public static final String BEAN_NAME = "freshetCacheManager";

    private static final int MAX_CACHES = 10_000;

    final Node node;
    final ValueTypes types;

    private final Map<String, SpringCache> caches = new ConcurrentHashMap<>();
    private final List<Consumer<SpringCache>> listeners = new ArrayList<>();

    public FreshetCacheManager(Node node) {
        this.node = node;
        this.types = new ValueTypes(node.codecs());
    }

    @Override
    public SpringCache getCache(String name) {
        SpringCache cache = caches.get(name);
        return cache != null ? cache : create(name);
    }

    private synchronized SpringCache create(String name) {
        SpringCache cache = caches.get(name);
        if (cache != null) {
            return cache;
        }
        if (caches.size() == MAX_CACHES) {
            throw new IllegalStateException("There are " + MAX_CACHES + " caches. Put what varies into the key.");
        }
        SpringCache created = new SpringCache(node.open(name, CacheKey.CODEC, types), types);
        caches.put(name, created);
        listeners.forEach(listener -> listener.accept(created));
        return created;
    }

    /** Tells the listener of every cache, now or when it is made. */
    public synchronized void forEachCache(Consumer<SpringCache> listener) {
        listeners.add(listener);
        caches.values().forEach(listener);
    }

    @Override
    public Collection<String> getCacheNames() {
        return Collections.unmodifiableSet(new TreeSet<>(caches.keySet()));
    }
}
