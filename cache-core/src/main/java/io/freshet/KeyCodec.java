package io.freshet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a cache's keys into text parts, one for each column, and back. Keys with equal parts are the same entry, in
 * every process and whatever their Java type. {@link #fromParts} must return equal, immutable keys for equal parts.
 */
public interface KeyCodec<K> {

    List<@Nullable String> toParts(K key);

    /** Rebuilds a key, or throws if no key of this type has these parts. */
    K fromParts(List<@Nullable String> parts);

    /**
     * The codec for {@code String}, {@code Long}, {@code Integer}, {@code Short}, {@code BigInteger},
     * {@code BigDecimal}, {@code Boolean}, {@code UUID}, {@code LocalDate}, {@code LocalDateTime}, {@code Instant}, an enum, or a record of
     * these and their primitives.
     *
     * @throws IllegalArgumentException for any other type
     */
    static <K> KeyCodec<K> of(Class<K> type) {
        return StandardKeyCodecs.of(type);
    }
}
