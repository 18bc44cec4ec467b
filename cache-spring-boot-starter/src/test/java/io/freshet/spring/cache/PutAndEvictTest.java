package io.freshet.spring.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;

class PutAndEvictTest extends OnEachProvider {
    record Item(long id, String name) {}

    @CacheConfig("written")
    static class Items extends Counted {
        @Cacheable
        public Item find(long id) {
            return run(new Item(id, "loaded"));
        }

        @CachePut(key = "#result.id")
        public Item save(Item item) {
            return item;
        }

        @CachePut(key = "#item.id", condition = "#result.name == 'wanted'")
        public Optional<Item> saveIfWanted(Item item) {
            return Optional.of(item);
        }

        @CachePut(key = "#id", condition = "#paid.get()")
        public Item pay(long id, AtomicBoolean paid) {
            paid.set(true);
            return new Item(id, "paid");
        }

        @CachePut(key = "#result.id", unless = "#result == null")
        public Item saveNothing() {
            return null;
        }

        @Cacheable(key = "#id", condition = "!#refresh")
        @CachePut(key = "#id", condition = "#refresh")
        public Item findOrRefresh(long id, boolean refresh) {
            return new Item(id, "run " + run());
        }

        @CacheEvict
        public void delete(long id) {}

        @CacheEvict(key = "#result.id", condition = "#result.name == 'wanted'")
        public Item deleteIfWanted(Item item) {
            return item;
        }

        @CacheEvict(allEntries = true)
        public void deleteAll() {}

        @CacheEvict
        public void failLate(long id) throws IOException {
            throw new IOException();
        }

        @CacheEvict(key = "#id", beforeInvocation = true)
        public void failEarly(long id, Runnable body) throws IOException {
            body.run();
            throw new IOException();
        }

        @CacheEvict(allEntries = true, beforeInvocation = true)
        public void failAllEarly() throws IOException {
            throw new IOException();
        }

        @Cacheable
        @CacheEvict(beforeInvocation = true)
        public Item reload(long id) {
            return new Item(id, "run " + run());
        }

        @Caching(
                put = {@CachePut(key = "#item.id"), @CachePut(cacheNames = "written-names", key = "#item.name")},
                evict = @CacheEvict(cacheNames = "written-names", key = "#oldName"))
        public Item rename(Item item, String oldName) {
            return item;
        }

        @CachePut(key = "#item.id")
        @CacheEvict(allEntries = true, beforeInvocation = true)
        public Item replaceAll(Item item) {
            return item;
        }

        @CachePut(key = "#item.id")
        @CacheEvict(key = "#item.id")
        public Item saveAndDelete(Item item) {
            return item;
        }
    }

    private final long id = newId();
    private final Item loaded = new Item(id, "loaded");
    private final Item wanted = new Item(id, "wanted");
    private Items items;

    @BeforeEach
    void create() {
        items = provider.create(Items.class);
        // An earlier test's clear must not come back in the middle of this one.
        provider.settle();
        items.find(id);
    }

    private Item cached() {
        return provider.cache("written").get(id, Item.class);
    }

    @Test
    void aPutsConditionIsJudgedAfterTheMethod() {
        Items paying = provider.create(Items.class);
        long order = newId();

        paying.pay(order, new AtomicBoolean());

        assertThat(paying.find(order).name()).isEqualTo("paid");
    }

    @Test
    void aPutReplacesTheValueForGood() {
        assertThat(items.save(wanted)).isSameAs(wanted);

        assertThat(items.find(id)).isEqualTo(wanted);
        provider.settle();
        assertThat(items.find(id)).isEqualTo(wanted);
    }

    @Test
    void aPutsConditionSeesTheContentOfAnOptional() {
        items.saveIfWanted(new Item(id, "other"));
        assertThat(cached()).isEqualTo(loaded);

        items.saveIfWanted(wanted);
        assertThat(cached()).isEqualTo(wanted);
    }

    @Test
    void aVetoedPutNeedsNoKey() {
        assertThat(items.saveNothing()).isNull();
        assertThat(cached()).isEqualTo(loaded);
    }

    @Test
    void conditionsChooseBetweenAReadAndAPut() {
        assertThat(Stream.of(false, true, false)
                        .map(refresh -> items.findOrRefresh(id, refresh).name()))
                .containsExactly("loaded", "run 2", "run 2");
    }

    @Test
    void anEvictionTakesOneKeyAndAClearTakesAll() {
        long other = newId();
        items.find(other);

        items.delete(other);
        assertThat(provider.cache("written").get(other)).isNull();
        assertThat(cached()).isEqualTo(loaded);

        items.deleteAll();
        assertThat(cached()).isNull();
    }

    @Test
    void anEvictionSeesTheResult() {
        items.deleteIfWanted(loaded);
        assertThat(cached()).isEqualTo(loaded);

        items.deleteIfWanted(wanted);
        assertThat(cached()).isNull();
    }

    @Test
    void aMethodThatThrowsEvictsOnlyBeforeItsInvocation() {
        assertThatThrownBy(() -> items.failLate(id)).isInstanceOf(IOException.class);
        assertThat(cached()).isEqualTo(loaded);

        assertThatThrownBy(() -> items.failEarly(id, () -> assertThat(cached()).isNull()))
                .isInstanceOf(IOException.class);
        assertThat(cached()).isNull();
    }

    @Test
    void aClearBeforeTheInvocationSurvivesAFailure() {
        assertThatThrownBy(items::failAllEarly).isInstanceOf(IOException.class);

        assertThat(cached()).isNull();
    }

    @Test
    void anEarlyEvictionMakesAReadLoad() {
        assertThat(items.reload(id).name()).isEqualTo("run 2");
        assertThat(items.reload(id).name()).isEqualTo("run 3");
    }

    @Test
    void oneMethodPutsAndEvictsSeveralKeys() {
        items.rename(new Item(id, "before"), "none");
        items.rename(new Item(id, "after"), "before");

        assertThat(cached()).isEqualTo(new Item(id, "after"));
        assertThat(provider.cache("written-names").get("after", Item.class)).isEqualTo(cached());
        assertThat(provider.cache("written-names").get("before")).isNull();
    }

    @Test
    void aPutOutlivesAnEarlyClear() {
        items.replaceAll(wanted);

        assertThat(cached()).isEqualTo(wanted);
    }

    @Test
    void aLateEvictionUndoesAPut() {
        items.saveAndDelete(wanted);

        assertThat(cached()).isNull();
    }
}
