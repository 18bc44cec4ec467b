package io.freshet.spring.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Removes every entry that carries one of the tags, when and how {@code @CacheEvict} would remove a key. */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
public @interface CacheEvictTags {
    /** Expressions, as for a key. Each yields a tag or a collection of them. */
    String[] value();
}
