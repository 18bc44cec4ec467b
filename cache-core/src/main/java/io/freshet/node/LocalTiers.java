package io.freshet.node;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** The L1s of each open cache, by name, and the tags' tokens. Thread-safe. */
final class LocalTiers {
    private final Map<String, List<Tier>> tiers = new ConcurrentHashMap<>();

    void add(String cache, Tier tier) {
        tiers.computeIfAbsent(cache, name -> new CopyOnWriteArrayList<>()).add(tier);
    }

    void evict(String cache, Collection<String> keys) {
        tiers.getOrDefault(cache, List.of()).forEach(tier -> keys.forEach(tier::evict));
    }

    void dropIf(Predicate<String> outdated) {
        tiers.forEach((cache, itsTiers) -> {
            if (outdated.test(cache)) {
                itsTiers.forEach(Tier::drop);
            }
        });
    }
}
