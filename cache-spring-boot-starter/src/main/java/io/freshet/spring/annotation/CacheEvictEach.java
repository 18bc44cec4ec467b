package io.freshet.spring.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** {@code @CacheEvict} for many keys. */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
public @interface CacheEvictEach {
    String cache();

    /** As in Spring's annotations, and with the same defaults. It must lead to a cache of Freshet's. */
    String cacheManager() default "";

    /** An expression that yields a collection or an array of keys, such as {@code #ids}. No key generator is applied. */
    String keys();
}
