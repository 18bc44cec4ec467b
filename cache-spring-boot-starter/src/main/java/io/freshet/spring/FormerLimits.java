package io.freshet.spring;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import io.freshet.MisconfigurationException;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.cache.CacheType;
import org.springframework.boot.cache.autoconfigure.CacheProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/**
 * The limits that an application gave Redis or Caffeine under {@code spring.cache}, as far as {@code freshet.defaults}
 * does not replace them. It may rely on an entry's being gone by then.
 */
record FormerLimits(Optional<Duration> ttl, Optional<Long> entries) {
    private static final FormerLimits NONE = new FormerLimits(Optional.empty(), Optional.empty());
    private static final Duration SHORTEST = Duration.ofMillis(1);
    private static final Duration LONGEST = Duration.ofDays(3650);

    static FormerLimits in(Environment environment) {
        Binder binder = Binder.get(environment);
        CacheProperties given = binder.bindOrCreate("spring.cache", CacheProperties.class);
        FormerLimits redis = given.getType() == CacheType.CAFFEINE ? NONE : of(given.getRedis());
        FormerLimits caffeine = given.getType() == CacheType.REDIS ? NONE : of(given.getCaffeine());
        Optional<Duration> ttl = Stream.concat(redis.ttl.stream(), caffeine.ttl.stream())
                .min(Comparator.naturalOrder())
                .map(FormerLimits::inRange);
        return new FormerLimits(
                binder.bind("freshet.defaults.ttl", String.class).isBound() ? Optional.empty() : ttl, caffeine.entries);
    }

    /** To Redis's manager, zero or less means no expiry. */
    private static FormerLimits of(CacheProperties.Redis redis) {
        return new FormerLimits(
                Optional.ofNullable(redis.getTimeToLive()).filter(ttl -> ttl.compareTo(Duration.ZERO) > 0),
                Optional.empty());
    }

    private static FormerLimits of(CacheProperties.Caffeine caffeine) {
        String spec = caffeine.getSpec();
        if (!StringUtils.hasText(spec)) {
            return NONE;
        }
        Policy<Object, Object> policy = policy(spec);
        Optional<Long> entries = policy.eviction().map(Policy.Eviction::getMaximum);
        if (entries.equals(Optional.of(0L))) {
            // Caffeine's way of caching nothing.
            return new FormerLimits(Optional.of(Duration.ZERO), Optional.empty());
        }
        return new FormerLimits(
                policy.expireAfterWrite().or(policy::expireAfterAccess).map(Policy.FixedExpiration::getExpiresAfter),
                entries);
    }

    /** A spec shows its values only through a cache, which needs a loader if it refreshes. */
    private static Policy<Object, Object> policy(String spec) {
        try {
            return Caffeine.from(spec).build(key -> key).policy();
        } catch (IllegalArgumentException e) {
            throw new MisconfigurationException(
                    "spring.cache.caffeine.spec cannot be read: " + e.getMessage() + ".",
                    "Correct it, or replace it with freshet.defaults.ttl and freshet.defaults.l1-entries.",
                    e);
        }
    }

    private static Duration inRange(Duration ttl) {
        return ttl.compareTo(SHORTEST) < 0 ? SHORTEST : ttl.compareTo(LONGEST) > 0 ? LONGEST : ttl;
    }
}
