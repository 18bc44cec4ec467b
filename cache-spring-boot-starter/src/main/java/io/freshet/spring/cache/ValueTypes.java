package io.freshet.spring.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.freshet.Codec;
import io.freshet.Codecs;
import io.freshet.UnstorableValueException;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * The types that this application has declared or cached, and the codec of all its Spring caches. An entry of any
 * other type is a miss, so Redis cannot name one. Thread-safe.
 */
final class ValueTypes implements Codec<Stored> {
    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES + 1;

    /** A {@link Stored}, without compressed references. */
    private static final int WRAPPER_BYTES = 32;

    /** Ends the likes of {@code T extends Comparable<T>}. */
    private static final int MAX_GENERIC_DEPTH = 8;

    private final Codecs codecs;
    private final Map<Type, ValueType> byType = new ConcurrentHashMap<>();
    private final Map<Long, ValueType> byId = new ConcurrentHashMap<>();
    private final ValueType any;

    ValueTypes(Codecs codecs) {
        this.codecs = codecs;
        any = of(Object.class);
        of(String.class);
    }

    ValueType declare(ResolvableType type) {
        return of(resolved(type, 0).getType());
    }

    /** For a value that comes with no declaration, or one that says too little. */
    ValueType of(@Nullable Object value, @Nullable ValueType declared) {
        if (declared != null && (value == null || declared.raw() != Object.class)) {
            return declared;
        }
        // Every process knows Object, so any can read the JDK's values and collections.
        return value == null || (SimplePart.isOfTheJdk(value) && !(value instanceof String))
                ? any
                : of(value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass());
    }

    @SuppressWarnings("unchecked") // It is only given values of its type.
    private ValueType of(Type type) {
        return byType.computeIfAbsent(type, same -> {
            Codec<Object> codec = (Codec<Object>) codecs.of(type);
            long id = UUID.nameUUIDFromBytes((type.getTypeName() + '\n' + codec.shape()).getBytes(UTF_8))
                    .getLeastSignificantBits();
            ResolvableType declared = ResolvableType.forType(type);
            return byId.computeIfAbsent(id, known -> new ValueType(id, declared, declared.toClass(), codec));
        });
    }

    /** Replaces variables and wildcards with what they stand for. */
    private static ResolvableType resolved(ResolvableType type, int depth) {
        Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
        if (raw.getTypeParameters().length == 0 || depth == MAX_GENERIC_DEPTH) {
            return ResolvableType.forClass(raw);
        }
        ResolvableType[] generics = new ResolvableType[raw.getTypeParameters().length];
        Arrays.setAll(generics, i -> resolved(type.getGeneric(i), depth + 1));
        return ResolvableType.forClassWithGenerics(raw, generics);
    }

    @Override
    public String shape() {
        return "spring 1";
    }

    @Override
    public byte[] encode(Stored stored) {
        Object value = stored.value();
        byte[] bytes = value == null ? new byte[0] : encode(stored.type(), value);
        return ByteBuffer.allocate(HEADER_BYTES + bytes.length)
                .putLong(stored.type().id())
                .putInt(stored.keyKind())
                .put((byte) (value == null ? 0 : 1))
                .put(bytes)
                .array();
    }

    private static byte[] encode(ValueType type, Object value) {
        try {
            return type.codec().encode(value);
        } catch (UnstorableValueException e) {
            throw e;
        } catch (RuntimeException e) {
            throw failed(type, e);
        }
    }

    /** Names the type, which the node cannot see through {@link Stored}. */
    private static UnstorableValueException failed(ValueType type, RuntimeException cause) {
        UnstorableValueException failure = new UnstorableValueException("the codec for " + type.declared() + " threw "
                + cause.getClass().getName());
        failure.addSuppressed(cause);
        return failure;
    }

    @Override
    public Stored decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        ValueType type = byId.get(in.getLong());
        if (type == null) {
            throw new UnstorableValueException("its type is not known to this application");
        }
        int keyKind = in.getInt();
        try {
            return new Stored(
                    type,
                    keyKind,
                    in.get() == 0 ? null : type.codec().decode(Arrays.copyOfRange(bytes, HEADER_BYTES, bytes.length)));
        } catch (RuntimeException e) {
            throw failed(type, e);
        }
    }

    /** Methods of different types may share an entry, and what they declare is no part of the data. */
    @Override
    public boolean isSame(Stored one, Stored other) {
        Object first = one.value();
        Object second = other.value();
        if (first == null || second == null) {
            return first == null && second == null;
        }
        return (one.type().equals(other.type()) ? one.type() : any).codec().isSame(first, second);
    }

    @Override
    public boolean isPrivate(byte[] encoded) {
        return encoded[HEADER_BYTES - 1] != 0
                && requireNonNull(byId.get(ByteBuffer.wrap(encoded).getLong()))
                        .codec()
                        .isPrivate(Arrays.copyOfRange(encoded, HEADER_BYTES, encoded.length));
    }

    @Override
    public long heapBytes(Stored stored, int encodedBytes) {
        Object value = stored.value();
        int valueBytes = encodedBytes < 0 ? -1 : encodedBytes - HEADER_BYTES;
        return WRAPPER_BYTES + (value == null ? 0 : stored.type().codec().heapBytes(value, valueBytes));
    }

    @Override
    public boolean isImmutable(Stored stored) {
        return stored.value() == null || stored.type().codec().isImmutable(stored.value());
    }
}
