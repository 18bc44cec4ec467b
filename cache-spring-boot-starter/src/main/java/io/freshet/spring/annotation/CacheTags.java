package io.freshet.spring.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Tags what a method's {@code @Cacheable}, {@code @CachePut} or {@link CacheableEach} stores. */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
public @interface CacheTags {
    /**
     * Expressions, as for a key. Each yields a tag or a collection of them. One that uses {@code #result} is left out
     * when there is no value.
     */
    String[] value();
}
