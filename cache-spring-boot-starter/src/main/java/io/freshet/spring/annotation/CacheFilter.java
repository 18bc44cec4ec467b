package io.freshet.spring.annotation;

import io.freshet.KeyScan;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Puts a Bloom filter before a {@code @Cacheable} or {@link CacheableEach} method. A key that does not exist is answered
 * as if the method had found nothing, without calling it. Every insertion must evict its key.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
public @interface CacheFilter {
    /**
     * The name of a {@link KeyScan} bean. It lists the keys that exist as the method's keys would be: ids, records, or
     * a {@code SimpleKey} for several arguments.
     */
    String value();
}
