package io.freshet.spring;

import static java.util.Objects.requireNonNullElse;

import io.freshet.node.CacheSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Each cache's settings, from its own properties and the defaults. */
final class SettingsByCache implements Function<String, CacheSettings> {
    private static final FreshetProperties.Cache NOTHING_GIVEN =
            new FreshetProperties.Cache(null, List.of(), null, null, null, null, null, null, Set.of());

    private final FreshetProperties.Defaults defaults;
    private final CacheSettings others;
    private final Map<String, CacheSettings> named = new HashMap<>();

    SettingsByCache(FreshetProperties properties) {
        defaults = properties.defaults();
        others = settings(NOTHING_GIVEN);
        properties.caches().forEach((name, cache) -> named.put(name, settings(cache)));
    }

    private CacheSettings settings(FreshetProperties.Cache cache) {
        return new CacheSettings(
                requireNonNullElse(cache.ttl(), defaults.ttl()),
                requireNonNullElse(cache.absentTtl(), defaults.absentTtl()),
                requireNonNullElse(cache.l1Size(), defaults.l1Size()).toBytes(),
                requireNonNullElse(cache.l1Entries(), requireNonNullElse(defaults.l1Entries(), Long.MAX_VALUE)),
                requireNonNullElse(cache.levels(), defaults.levels()),
                requireNonNullElse(cache.shareValues(), defaults.shareValues()),
                KeyLeniency.normaliser(cache.keyIgnores()));
    }

    @Override
    public CacheSettings apply(String name) {
        return named.getOrDefault(name, others);
    }
}
