package io.freshet.node;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The L1 of each open cache, by name. Thread-safe. */
final class LocalTiers {

    private final Map<String, LocalTier<?, ?>> tiers = new ConcurrentHashMap<>();

    void add(String cache, LocalTier<?, ?> tier) {
        if (tiers.putIfAbsent(cache, tier) != null) {
            throw new IllegalStateException("The cache " + cache + " is already open. Open it once, and share it.");
        }
    }

    void evict(String cache, Collection<String> keys) {
        LocalTier<?, ?> tier = tiers.get(cache);
        if (tier != null) {
            keys.forEach(tier::evict);
        }
    }

    void dropIf(Predicate<String> outdated) {
        tiers.forEach((cache, tier) -> {
            if (outdated.test(cache)) {
                tier.drop();
            }
        });
    }
}
