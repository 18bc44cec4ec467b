package io.freshet.node;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.freshet.Codec;
import io.freshet.UnstorableValueException;
import io.freshet.runtime.Clock;
import io.freshet.shared.Entry;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns one cache's values into copies and back, and says once why one cannot be. Thread-safe. */
final class Values<V> {
    private static final Logger LOG = LoggerFactory.getLogger(Values.class);
    private static final int MAX_WARNINGS = 100;
    private static final int MAX_VALUE_BYTES = 4 * 1024 * 1024;

    private final String cache;
    private final Codec<V> codec;
    private final CacheSettings settings;
    private final TagTokens tokens;
    private final Clock clock;
    private final CacheMeters meters;
    private final Set<String> warnings = ConcurrentHashMap.newKeySet();

    Values(String cache, Codec<V> codec, CacheSettings settings, CacheMeters meters, NodeParts node) {
        this.cache = cache;
        this.codec = codec;
        this.settings = settings;
        this.tokens = node.tokens();
        this.clock = node.clock();
        this.meters = meters;
    }

    @Nullable
    V of(Copy<V> copy) {
        return copy.value(codec);
    }

    /** Captures a value before its caller can change it. Returns null if nobody else may have it. */
    @Nullable
    Loaded<V> capture(String key, Fill<V> fill, Set<String> tags, Stamp stamp, long loadedAsOf) {
        V value = fill.value();
        if (!fill.keep()) {
            return null;
        }
        if (tags.size() > Tags.MAX_PER_COPY) {
            skip("a value with more than " + Tags.MAX_PER_COPY + " tags is not cached");
            return null;
        }
        boolean share = isShared(value);
        byte[] bytes = value == null ? null : encode(value, share);
        if (value != null && bytes == null && !isKeptUnencoded()) {
            return null;
        }
        boolean storable = bytes == null || bytes.length <= MAX_VALUE_BYTES;
        if (!storable) {
            skip("a value of more than 4 MiB is not cached");
        }
        long expiresAt = clock.nanos() + settings.ttlNanos(fill.absent());
        Copy<V> copy = new Copy<>(key, value, bytes, share, tokens.take(tags), loadedAsOf, expiresAt);
        return new Loaded<>(stamp, copy, bytes, storable);
    }

    private boolean isShared(@Nullable V value) {
        return value == null || settings.shareValues() || codec.isImmutable(value);
    }

    private boolean isKeptUnencoded() {
        return settings.shareValues() && settings.use() == CacheSettings.Use.L1;
    }

    private byte @Nullable [] encode(V value, boolean share) {
        try {
            byte[] bytes = codec.encode(value);
            if (!share) {
                // Otherwise a codec that cannot read its own bytes would fail every hit.
                codec.decode(bytes);
            }
            return bytes;
        } catch (RuntimeException e) {
            if (!isKeptUnencoded()) {
                // Any other exception's message may quote the value.
                skip("a value is not cached: "
                        + (e instanceof UnstorableValueException
                                ? e.getMessage()
                                : "the codec for " + value.getClass().getName() + " threw "
                                        + e.getClass().getName()));
                LOG.debug("The failure in full", e);
            }
            return null;
        }
    }

    boolean mayGoToRedis(Loaded<V> loaded) {
        byte[] bytes = loaded.bytes();
        return settings.use() != CacheSettings.Use.L1 && (bytes == null || !codec.isPrivate(bytes));
    }

    /** Whether the value still is what it was when it was captured. */
    boolean isUnchanged(@Nullable V value, Loaded<V> captured) {
        return value == null || isShared(value) || Arrays.equals(encode(value, true), captured.bytes());
    }

    /** A value from Redis, and its copy. */
    record Decoded<V>(@Nullable V value, Copy<V> copy) {}

    /** Returns null if the codec cannot read the entry, as when another release wrote it. */
    @Nullable
    Decoded<V> decode(String key, Entry entry, long askedAt) {
        byte[] bytes = entry.value();
        V value;
        try {
            value = bytes == null ? null : codec.decode(bytes);
        } catch (RuntimeException e) {
            LOG.debug("An entry of the cache {} cannot be decoded, and counts as a miss", cache, e);
            return null;
        }
        long ttl = Math.min(MILLISECONDS.toNanos(entry.ttlMillis()), settings.ttlNanos(bytes == null));
        Tags tags = tokens.take(entry.tags());
        return new Decoded<>(value, new Copy<>(key, value, bytes, isShared(value), tags, Clock.NEVER, askedAt + ttl));
    }

    void skip(String problem) {
        meters.unstorable.increment();
        if (warnings.size() < MAX_WARNINGS && warnings.add(problem)) {
            LOG.warn("In the cache {}, {}", cache, problem);
        }
    }
}
