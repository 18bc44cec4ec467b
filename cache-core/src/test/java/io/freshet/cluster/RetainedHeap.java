package io.freshet.cluster;

import com.github.benmanes.caffeine.cache.Cache;
import io.freshet.FreshetCache;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.openjdk.jol.info.GraphStats;
import org.openjdk.jol.vm.VM;

/**
 * Measures an L1 with JOL: Caffeine's tables, nodes and sketches, all that they reach, and its tags' places in the
 * node's map of tokens. Caffeine's own fields are left out, since they lead to the node's executor and meters.
 */
final class RetainedHeap {
    static {
        // Without it JOL cannot read records.
        System.setProperty("jol.magicFieldOffset", "true");
        System.setProperty("jol.skipHotspotSAAttach", "true");
    }

    private RetainedHeap() {}

    static long of(FreshetCache<?, ?> cache) {
        Cache<?, ?> tokens = (Cache<?, ?>) field(cache, "tiers", "node", "tokens", "tokens");
        Map<?, ?> allTokens = (Map<?, ?>) field(tokens.asMap(), "data");
        Map<Object, Object> ownTokens = new ConcurrentHashMap<>();
        List<Object> roots = new ArrayList<>(List.of(ownTokens));
        for (String name : List.of("values", "absences")) {
            Cache<?, ?> map = (Cache<?, ?>) field(cache, "tiers", "local", "maps", name);
            map.cleanUp();
            roots.add(field(map.asMap(), "data"));
            roots.add(field(map.asMap(), "sketch"));
            for (Object copy : map.asMap().values()) {
                ((List<?>) field(copy, "tags", "texts"))
                        .forEach(tag -> ownTokens.put(tag, field(allTokens.get(tag), "value", "keyReference")));
            }
        }
        long bytes = GraphStats.parseInstance(roots.toArray()).totalSize();
        // Not followed, since the collector links a weak reference to unrelated ones.
        for (Object tag : ownTokens.keySet()) {
            Object node = allTokens.get(tag);
            bytes += VM.current().sizeOf(node) + VM.current().sizeOf(field(node, "value"));
        }
        return bytes;
    }

    private static Object field(Object root, String... path) {
        Object object = root;
        for (String name : path) {
            object = field(object, object.getClass(), name);
        }
        return object;
    }

    private static Object field(Object object, Class<?> type, String name) {
        try {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return field.get(object);
        } catch (ReflectiveOperationException e) {
            if (type.getSuperclass() == null) {
                throw new IllegalStateException(e);
            }
            return field(object, type.getSuperclass(), name);
        }
    }
}
