package io.freshet.spring.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.ProxyType;
import org.springframework.context.annotation.Proxyable;
import org.springframework.core.annotation.AliasFor;

/** The places where an annotation may stand, and the proxies that honour it. */
class DeclarationsTest extends OnEachProvider {
    record Item(int run) {}

    interface Repository<K, V> {
        @Cacheable
        V find(K id);

        @Cacheable(key = "'all ' + #p0")
        List<V> findAll(K id);

        @CacheEvict
        void delete(K id);

        @Cacheable(cacheNames = "declared", key = "'default ' + #p0")
        default V findByDefault(K id) {
            return find(id);
        }
    }

    @CacheConfig("declared")
    interface Items extends Repository<Long, Item> {}

    abstract static class Base<V> extends Counted {
        abstract V make();

        @Cacheable(cacheNames = "inherited", key = "#root.targetClass.simpleName")
        public Optional<V> inherited() {
            return Optional.of(make());
        }
    }

    @Proxyable(ProxyType.TARGET_CLASS)
    static class Subclassed extends Base<Item> implements Items {
        @Override
        Item make() {
            return new Item(run());
        }

        @Override
        public Item find(Long id) {
            return make();
        }

        @Override
        public List<Item> findAll(Long id) {
            return List.of(make());
        }

        @Override
        public void delete(Long id) {}
    }

    @Proxyable(ProxyType.INTERFACES)
    static class BehindInterfaces extends Subclassed {}

    static class Texts extends Base<String> {
        @Override
        String make() {
            return "run " + run();
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Cacheable(cacheNames = "composed")
    @interface Remembered {
        @AliasFor(annotation = Cacheable.class)
        String key();
    }

    @Cacheable
    @CacheConfig(cacheNames = "whole-class", keyGenerator = "firstArgument")
    static class WholeClass {
        private int runs;

        public int byDefault(long id, String ignored) {
            return ++runs;
        }

        @Remembered(key = "#name")
        public int composed(long ignored, String name) {
            return ++runs;
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Subclassed.class, BehindInterfaces.class})
    void aGenericInterfaceDeclaresTheCaching(Class<?> type) {
        Items items = (Items) provider.create(type);
        long id = newId();
        assertThat(AopUtils.isJdkDynamicProxy(items)).isEqualTo(type == BehindInterfaces.class);

        for (int i = 0; i < 2; i++) {
            assertThat(items.find(id)).isEqualTo(new Item(1));
            assertThat(items.findAll(id)).containsExactly(new Item(2));
            assertThat(items.findByDefault(id)).isEqualTo(new Item(3));
        }
        items.delete(id);
        assertThat(items.find(id)).isEqualTo(new Item(4));
    }

    @Test
    void aGenericBaseClassServesEachSubclass() {
        Subclassed items = provider.create(Subclassed.class);
        Texts texts = provider.create(Texts.class);

        for (int i = 0; i < 2; i++) {
            assertThat(items.inherited()).contains(new Item(1));
            assertThat(texts.inherited()).contains("run 1");
        }
    }

    @Test
    void aClassGivesDefaultsThatAComposedAnnotationOverrides() {
        WholeClass bean = provider.create(WholeClass.class);

        assertThat(List.of(bean.byDefault(1, "x"), bean.byDefault(1, "y"))).containsExactly(1, 1);
        assertThat(List.of(bean.composed(1, "x"), bean.composed(2, "x"))).containsExactly(2, 2);
        assertThat(provider.cache("composed").get("x", Integer.class)).isEqualTo(2);
    }
}
