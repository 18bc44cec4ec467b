package io.freshet.spring.cache;

import io.freshet.Codec;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * A type that cached values have, and its codec.
 *
 * @param id the same in every process for the same type and shape
 */
record ValueType(long id, ResolvableType declared, Class<?> raw, Codec<Object> codec) {
    /** Whether a method of this type may return the stored value. */
    @SuppressWarnings("ReferenceEquality")
    boolean admits(Stored stored) {
        ValueType other = stored.type();
        if (other == this) {
            return true;
        }
        Object value = stored.value();
        boolean related = other.raw == Object.class
                || (value != null && !other.declared.hasResolvableGenerics())
                || declared.isAssignableFrom(other.declared)
                || other.declared.isAssignableFrom(declared);
        return related && (value == null || ClassUtils.isAssignableValue(raw, value));
    }
}
