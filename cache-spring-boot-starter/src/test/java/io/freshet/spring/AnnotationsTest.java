package io.freshet.spring;

import static io.freshet.spring.Shop.until;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;

class AnnotationsTest {
    record Item(long id, String name) {}

    @EnableCaching
    static class Items {
        static final AtomicInteger LOADS = new AtomicInteger();
        private final JdbcClient jdbc;

        Items(JdbcClient jdbc) {
            this.jdbc = jdbc;
        }

        @Cacheable("annotated")
        @Transactional(readOnly = true)
        public Optional<Item> find(long id) {
            LOADS.incrementAndGet();
            return jdbc.sql("SELECT * FROM item WHERE id = ?")
                    .param(id)
                    .query(Item.class)
                    .optional();
        }

        @CachePut(cacheNames = "annotated", key = "#result.id()")
        @Transactional
        public Item save(Item item) {
            jdbc.sql("UPDATE item SET name = ? WHERE id = ?")
                    .params(item.name(), item.id())
                    .update();
            return item;
        }
    }

    @Test
    void aPutReachesTheOtherNodeWithoutALoad() {
        Map<String, Object> settings = Shop.newSettings();
        try (Shop a = new Shop(settings, Items.class);
                Shop b = new Shop(settings, Items.class)) {
            Items onA = a.context.getBean(Items.class);
            Items onB = b.context.getBean(Items.class);
            assertThat(onB.find(1)).contains(new Item(1, "old 1"));
            assertThat(onB.find(1)).contains(new Item(1, "old 1"));

            onA.save(new Item(1, "new"));

            assertThat(onA.find(1)).contains(new Item(1, "new"));
            until(() -> new Item(1, "new")
                    .equals(b.context
                            .getBean(CacheManager.class)
                            .getCache("annotated")
                            .get(1, Item.class)));
            assertThat(Items.LOADS).hasValue(1);
        }
    }
}
