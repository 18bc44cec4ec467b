package io.freshet.spring.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.entry;

import io.freshet.FreshetCache;
import io.freshet.spring.annotation.CacheEvictEach;
import io.freshet.spring.annotation.CacheableEach;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Flux;

class BulkTest extends TwoNodes {
    record Item(long id) {}

    /** Negative ids do not exist. */
    static class Items extends Counted {
        private final List<List<?>> asked = new CopyOnWriteArrayList<>();

        public List<List<?>> asked() {
            return asked;
        }

        private List<Item> select(Iterable<Long> ids) {
            List<Long> all = new ArrayList<>();
            ids.forEach(all::add);
            asked.add(run(all));
            return all.stream().filter(id -> id > 0).sorted().map(Item::new).toList();
        }

        @Cacheable("bulk")
        public Optional<Item> find(long id) {
            return select(List.of(id)).stream().findAny();
        }

        @CacheableEach(cache = "bulk", id = "#result.id")
        public List<Item> list(Iterable<Long> ids) {
            return select(ids);
        }

        @CacheableEach(cache = "bulk")
        public Map<Long, Item> map(Set<Long> ids) {
            return select(ids).stream().collect(Collectors.toMap(Item::id, item -> item));
        }

        @CacheableEach(cache = "bulk", id = "#result.id")
        public Flux<Item> flux(List<Long> ids) {
            return Flux.fromIterable(select(ids));
        }

        @CacheableEach(cache = "bulk", id = "#result.id")
        public CompletableFuture<Set<Item>> future(Collection<Long> ids) {
            return completedFuture(Set.copyOf(select(ids)));
        }

        @CacheableEach(cache = "bulk", id = "#result.id")
        public List<Item> ofShop(String shop, List<Long> ids) {
            return select(ids);
        }

        @CacheEvict("bulk")
        public void deleteInShop(String shop, long id) {}

        @CacheEvictEach(cache = "bulk", keys = "#ids")
        public void deleteAll(long[] ids) {}

        @CacheEvictEach(cache = "bulk", keys = "#result.![id]")
        public List<Item> saveAll(List<Item> items) {
            return items;
        }
    }

    static class Names {
        @CacheableEach(cache = "caseless", id = "#result")
        public List<String> ignoringCase(List<String> names) {
            return List.of("Bolt");
        }

        @CacheableEach(cache = "bulk-names", id = "#result")
        public List<String> byCase(List<String> names) {
            return List.of("Bolt");
        }

        @CacheableEach(cache = "bulk-names", id = "#result.length()")
        public List<String> byLength(List<Integer> lengths) {
            return List.of("nut", "pin");
        }

        @CacheableEach(cache = "bulk-names", id = "#result")
        public List<String> padded(List<String> names) {
            return Arrays.asList("rivet", null, "rivet");
        }

        @CacheableEach(cache = "bulk-names")
        public List<String> withoutId(List<String> names) {
            return names;
        }
    }

    private final long one = newId();
    private final long two = newId();
    private final long three = newId();
    private final Items onA = a.create(Items.class);
    private final Items onB = b.create(Items.class);

    private static List<Item> items(long... ids) {
        return LongStream.of(ids).mapToObj(Item::new).toList();
    }

    @Test
    void onlyMissingIdsAreLoadedAndValuesComeInTheOrderAsked() {
        onA.find(two);

        assertThat(onA.list(List.of(three, -one, two, one, three))).isEqualTo(items(three, two, one));
        assertThat(onA.list(List.of(-one, one))).isEqualTo(items(one));
        assertThat(onA.list(List.of())).isEmpty();
        assertThat(onA.find(-one)).isEmpty();
        assertThat(onA.find(three)).contains(new Item(three));
        assertThat(onA.asked()).containsExactly(List.of(two), List.of(three, -one, one));
        assertThat(announced("bulk")).noneMatch(keys -> keys.contains(Long.toString(one)));
    }

    @Test
    void everyShapeOfResultSharesTheEntries() {
        assertThat(onA.map(Set.of(one))).containsExactly(entry(one, new Item(one)));
        assertThat(onA.flux(List.of(two, one)).collectList().block()).isEqualTo(items(two, one));
        assertThat(onA.future(List.of(one, two, three)).join()).containsExactlyElementsOf(items(one, two, three));

        assertThat(onA.asked()).containsExactly(List.of(one), List.of(two), List.of(three));
    }

    @Test
    void anotherNodeFindsTheEntriesInRedis() {
        long shared = sharedId(onA, onB, (node, id) -> node.list(List.of(id, -id)));

        assertThat(onB.list(List.of(shared, -shared))).isEqualTo(items(shared));
    }

    @Test
    void theOtherArgumentsArePartOfTheKey() {
        onA.ofShop("north", List.of(one, two));
        onA.ofShop("south", List.of(one));

        onA.deleteInShop("north", one);
        onA.ofShop("south", List.of(one));
        onA.ofShop("north", List.of(one, two));

        assertThat(onA.asked()).containsExactly(List.of(one, two), List.of(one), List.of(one));
    }

    @Test
    void aBulkEvictionIsOneRowAndReachesTheOtherNode() {
        onB.list(List.of(one, two, three, -one));

        onA.deleteAll(new long[] {one, two});
        onA.saveAll(items(-one));
        onA.deleteAll(new long[0]);
        settle();
        onB.list(List.of(one, two, three, -one));

        assertThat(onB.asked()).last().isEqualTo(List.of(one, two, -one));
        assertThat(announced("bulk")).contains(one + "\n" + two);
    }

    @Test
    void aCallMayNameMoreIdsThanABatchHolds() {
        long[] ids = LongStream.rangeClosed(0, FreshetCache.MAX_BATCH)
                .map(i -> newId())
                .toArray();

        assertThat(onA.list(LongStream.of(ids).boxed().toList())).isEqualTo(items(ids));
    }

    @Test
    void aValueThatAnswersNoIdIsAnErrorAndNotAnAbsence() {
        Names names = a.create(Names.class);

        assertThat(names.ignoringCase(List.of("BOLT"))).containsExactly("Bolt");
        assertThatIllegalStateException()
                .isThrownBy(() -> names.byCase(List.of("BOLT")))
                .withMessageContainingAll("byCase", "not asked for");
    }

    @Test
    void twoValuesForOneIdAreAnErrorUnlessEqual() {
        Names names = a.create(Names.class);

        assertThatIllegalStateException()
                .isThrownBy(() -> names.byLength(List.of(3)))
                .withMessageContainingAll("byLength", "several values");
        assertThat(names.padded(List.of("rivet", "screw"))).containsExactly("rivet");
    }

    @Test
    void aMethodOfAnotherShapeIsAClearError() {
        assertThatIllegalStateException()
                .isThrownBy(() -> a.create(Names.class).withoutId(List.of("x")))
                .withMessageContainingAll("withoutId", "the attribute id");
    }
}
