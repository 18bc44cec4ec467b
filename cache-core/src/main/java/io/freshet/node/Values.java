package io.freshet.node;

import static java.util.Objects.requireNonNull;

import io.freshet.Codec;
import io.freshet.UnstorableValueException;
import io.freshet.node.Copy.Held;
import io.freshet.runtime.Clock;
import io.freshet.shared.Content;
import io.freshet.shared.Entry;
import java.util.Arrays;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns one cache's values into copies and back, and says once why one cannot be. Thread-safe. */
final class Values<V> {
    private static final Logger LOG = LoggerFactory.getLogger(Values.class);
    private static final int MAX_WARNINGS = 100;

    private final String cache;
    private final Codec<V> codec;
    private final CacheSettings settings;
    private final Lifetimes lifetimes;
    private final TagTokens tokens;
    private final Likeness likeness;
    private final Clock clock;
    private final CacheMeters meters;
    private final Set<String> warnings = ConcurrentHashMap.newKeySet();

    Values(
            String cache,
            Codec<V> codec,
            CacheSettings settings,
            Lifetimes lifetimes,
            CacheMeters meters,
            NodeParts node) {
        this.cache = cache;
        this.codec = codec;
        this.settings = settings;
        this.lifetimes = lifetimes;
        this.tokens = node.tokens();
        this.likeness = node.settings().tapped().likeness();
        this.clock = node.clock();
        this.meters = meters;
    }

    @Nullable
    V of(Copy<V> copy) {
        return copy.value(codec);
    }

    /** Captures a value before its caller can change it. Returns null if nobody else may have it. */
    @Nullable
    Loaded<V> capture(String key, Fill<V> fill, Set<String> tags, Stamp stamp, long loadedAsOf, boolean restsOnPut) {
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
        boolean storable = bytes == null || bytes.length <= settings.maxValueBytes();
        if (!storable) {
            meters.oversized.increment();
            skip("a value of more than max-value-size, " + settings.maxValueBytes() + " bytes, is not cached");
        }
        boolean inL1Only = settings.use() == CacheSettings.Use.L1 || (bytes != null && codec.isPrivate(bytes));
        Life life = lifetimes.ofLoad(key, fill.absent(), clock.nanos());
        Copy<V> copy = new Copy<>(
                key, held(value, bytes, share, fill.absent(), inL1Only), take(key, tags), loadedAsOf, life, restsOnPut);
        Content content = storable && !inL1Only ? content(bytes, fill.absent()) : null;
        return new Loaded<>(
                stamp, copy, bytes, storable, content != null && restsOnPut ? content.restingOnPut() : content);
    }

    private Tags take(String key, Collection<String> tags) {
        return tokens.take(tags, likeness.impliedTags(cache, key, tags));
    }

    private Held<V> held(@Nullable V value, byte @Nullable [] bytes, boolean share, boolean absent, boolean inL1Only) {
        if (!share) {
            return new Held<>(null, bytes, absent, inL1Only, requireNonNull(bytes).length);
        }
        long heapBytes = value == null ? 0 : codec.heapBytes(value, bytes == null ? -1 : bytes.length);
        return new Held<>(value, null, absent, inL1Only, heapBytes);
    }

    private Content content(byte @Nullable [] bytes, boolean absent) {
        if (bytes == null) {
            return Content.NONE;
        }
        if (absent) {
            return new Content(Content.Kind.ABSENCE, bytes);
        }
        if (settings.compressAbove() > 0 && bytes.length > settings.compressAbove()) {
            byte[] compressed = Compression.compress(bytes);
            // A smaller gain is not worth every reader's time.
            if (compressed.length < bytes.length * 0.9) {
                meters.compressionSaved.increment(bytes.length - compressed.length);
                return new Content(Content.Kind.COMPRESSED, compressed);
            }
        }
        return new Content(Content.Kind.VALUE, bytes);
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

    /** Whether the value still is what it was when it was captured. */
    boolean isUnchanged(@Nullable V value, Loaded<V> captured) {
        return value == null || isShared(value) || Arrays.equals(encode(value, true), captured.bytes());
    }

    /** Throws if the value cannot be encoded. */
    byte @Nullable [] bytesOf(@Nullable V value) {
        return value == null ? null : codec.encode(value);
    }

    /** Whether two encodings, or with null absences, stand for the same data. */
    boolean areSame(byte @Nullable [] one, byte @Nullable [] other) {
        return Arrays.equals(one, other)
                || (one != null && other != null && codec.isSame(codec.decode(one), codec.decode(other)));
    }

    /** A value from Redis, and its copy. */
    record Decoded<V>(@Nullable V value, Copy<V> copy) {}

    /** Returns null if the codec cannot read the entry, as when another release wrote it. */
    @Nullable
    Decoded<V> decode(String key, Entry entry, Life life) {
        Content content = entry.content();
        byte[] bytes;
        V value;
        try {
            bytes = switch (content.kind()) {
                case NONE -> null;
                case VALUE, ABSENCE -> content.bytes();
                case COMPRESSED -> Compression.decompress(content.bytes(), settings.maxValueBytes());
            };
            if (bytes != null && bytes.length > settings.maxValueBytes()) {
                return null;
            }
            value = bytes == null ? null : codec.decode(bytes);
        } catch (RuntimeException e) {
            LOG.debug("An entry of the cache {} cannot be decoded, and counts as a miss", cache, e);
            return null;
        }
        // Without an L1 nobody else gets this copy, so it need not be examined or weighed.
        Held<V> held = held(
                value,
                bytes,
                settings.use() == CacheSettings.Use.L2 ? value == null : isShared(value),
                content.isAbsent(),
                false);
        return new Decoded<>(
                value, new Copy<>(key, held, take(key, entry.tags()), Clock.NEVER, life, content.restsOnPut()));
    }

    void skip(String problem) {
        meters.unstorable.increment();
        if (warnings.size() < MAX_WARNINGS && warnings.add(problem)) {
            LOG.warn("In the cache {}, {}", cache, problem);
        }
    }
}
