package io.freshet.spring.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Caches a method that finds many values at once, each under its own key. It is called only with the ids that are not
 * cached, and an id that it leaves out is cached as absent. It returns at most one value for each id, and none for any
 * other. The caller gets them in the order of the ids, each once.
 *
 * <p>Exactly one parameter is a {@code List}, {@code Set}, {@code Collection} or {@code Iterable} of ids. An id's key
 * is what the key generator makes of the arguments, with that id in place of the collection. So {@code findAll(ids)} shares its
 * entries with a {@code @Cacheable find(id)}.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
public @interface CacheableEach {
    String cache();

    /** As in Spring's annotations, and with the same defaults. It must lead to a cache of Freshet's. */
    String cacheManager() default "";

    /**
     * For a method that returns the values alone, and not a {@code Map} from id to value: an expression that yields a
     * value's id, such as {@code #result.id}.
     */
    String id() default "";
}
