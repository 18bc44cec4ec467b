package io.freshet.log;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * Each cache's last clear. Every round repeats them all, so that a node that starts later knows them too.
 *
 * @param floor every cache counts as cleared at this version; it absorbs the oldest clears past the limit
 */
public record Clears(long floor, Map<String, Long> byCache) {

    public static final Clears NONE = ofAll(0);

    static final int MAX_CACHES = 1000;

    public static Clears ofAll(long version) {
        return new Clears(version, Map.of());
    }

    public long of(String cache) {
        Long version = byCache.get(cache);
        return version == null ? floor : version;
    }

    public Clears with(Collection<String> caches, long version) {
        Map<String, Long> cleared = new HashMap<>();
        caches.forEach(cache -> cleared.put(cache, version));
        return cleared.isEmpty() ? this : merge(new Clears(0, cleared));
    }

    /** Returns the later clear of each cache. */
    public Clears merge(Clears other) {
        if (equals(other)) {
            return this;
        }
        Map<String, Long> merged = new HashMap<>(byCache);
        other.byCache.forEach((cache, version) -> merged.merge(cache, version, Math::max));
        long absorbed = merged.values().stream()
                .sorted((first, second) -> Long.compare(second, first))
                .skip(MAX_CACHES)
                .findFirst()
                .orElse(0L);
        long newFloor = Math.max(absorbed, Math.max(floor, other.floor));
        merged.values().removeIf(version -> version <= newFloor);
        return new Clears(newFloor, Map.copyOf(merged));
    }
}
