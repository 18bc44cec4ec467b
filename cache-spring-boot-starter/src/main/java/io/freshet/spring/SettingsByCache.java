package io.freshet.spring;

import static java.util.Objects.requireNonNullElse;

import io.freshet.log.CacheNames;
import io.freshet.node.CacheSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;

/** Each cache's settings, from its own properties and the defaults. Thread-safe. */
final class SettingsByCache implements ApplicationListener<ContextRefreshedEvent> {
    private static final Logger LOG = LoggerFactory.getLogger(SettingsByCache.class);
    private static final FreshetProperties.Cache NOTHING_GIVEN =
            new Binder().bindOrCreate("nothing", FreshetProperties.Cache.class);

    private final FreshetProperties.Defaults defaults;
    private final FormerLimits former;
    private final CacheSettings others;
    private final Map<String, CacheSettings> byRelaxedName = new HashMap<>();
    private final Map<String, String> unmatched = new ConcurrentHashMap<>();

    SettingsByCache(FreshetProperties properties, FormerLimits former) {
        this.former = former;
        defaults = properties.defaults();
        others = settings(NOTHING_GIVEN, Optional.empty());
        former.ttlByCache()
                .keySet()
                .forEach(name -> byRelaxedName.put(name, settings(NOTHING_GIVEN, former.ttlOf(name))));
        properties.caches().forEach((name, cache) -> {
            byRelaxedName.put(CacheNames.relaxed(name), settings(cache, former.ttlOf(name)));
            // One with a table is for cache-node, which may read the same file.
            if (cache.table() == null) {
                unmatched.put(CacheNames.relaxed(name), name);
            }
        });
        former.ttl().ifPresent(ttl -> LOG.info("The default TTL is {}, as for the former cache provider", ttl));
    }

    private CacheSettings settings(FreshetProperties.Cache cache, Optional<Duration> formerTtl) {
        long defaultEntries =
                requireNonNullElse(defaults.l1Entries(), former.entries().orElse(Long.MAX_VALUE));
        return CacheSettings.builder()
                .ttl(requireNonNullElse(cache.ttl(), formerTtl.or(former::ttl).orElse(defaults.ttl())))
                .absentTtl(requireNonNullElse(cache.absentTtl(), defaults.absentTtl()))
                .ttlJitter(requireNonNullElse(cache.ttlJitter(), defaults.ttlJitter()))
                .maxTtl(requireNonNullElse(cache.maxTtl(), defaults.maxTtl()))
                .refreshAhead(requireNonNullElse(cache.refreshAhead(), defaults.refreshAhead()))
                .serveExpired(requireNonNullElse(cache.serveExpired(), defaults.serveExpired()))
                .staleIfError(requireNonNullElse(cache.staleIfError(), defaults.staleIfError()))
                .loadTimeout(requireNonNullElse(cache.loadTimeout(), defaults.loadTimeout()))
                .consistency(requireNonNullElse(cache.consistency(), defaults.consistency()))
                .l1Bytes(requireNonNullElse(cache.l1Size(), defaults.l1Size()).toBytes())
                .l1Entries(requireNonNullElse(cache.l1Entries(), defaultEntries))
                .use(requireNonNullElse(cache.levels(), defaults.levels()))
                .maxValueBytes(requireNonNullElse(cache.maxValueSize(), defaults.maxValueSize())
                        .toBytes())
                .compressAbove(requireNonNullElse(cache.compressAbove(), defaults.compressAbove())
                        .toBytes())
                .warmUpKeys(requireNonNullElse(cache.warmUpKeys(), defaults.warmUpKeys()))
                .shareValues(requireNonNullElse(cache.shareValues(), defaults.shareValues()))
                .audit(requireNonNullElse(cache.audit(), defaults.audit()))
                .normaliser(KeyLeniency.normaliser(cache.keyIgnores()))
                .build();
    }

    boolean anyStrong() {
        return Stream.concat(Stream.of(others), byRelaxedName.values().stream())
                .anyMatch(cache -> cache.consistency() == CacheSettings.Consistency.STRONG);
    }

    CacheSettings of(String name) {
        if (byRelaxedName.isEmpty()) {
            return others;
        }
        String relaxed = CacheNames.relaxed(name);
        unmatched.remove(relaxed);
        return byRelaxedName.getOrDefault(relaxed, others);
    }

    /** No error: a cache may be opened later, or by another application that reads the same file. */
    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
        if (!unmatched.isEmpty()) {
            LOG.warn(
                    "freshet.caches has settings for {}, but no such cache is open yet. Check the spelling.",
                    new TreeSet<>(unmatched.values()));
            // Child contexts send this event too.
            unmatched.clear();
        }
    }
}
