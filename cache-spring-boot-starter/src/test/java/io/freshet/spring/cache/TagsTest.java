package io.freshet.spring.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.spring.annotation.CacheEvictTags;
import io.freshet.spring.annotation.CacheTags;
import io.freshet.spring.annotation.CacheableEach;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class TagsTest extends TwoNodes {
    record Item(long id) {}

    static class Queries extends Counted {
        @Cacheable("tagged-lists")
        @CacheTags({"'shelf ' + #shelf", "#result.![id]"})
        public List<Item> list(long shelf, long... ids) {
            return run(LongStream.of(ids).mapToObj(Item::new).toList());
        }

        @Cacheable("tagged-items")
        @CacheTags({"'shelf ' + #shelf", "#result.id"})
        public Optional<Item> first(long shelf, Long id) {
            return run(Optional.ofNullable(id).map(Item::new));
        }

        @Cacheable("tagged-fluxes")
        @CacheTags("#result.![id]")
        public Flux<Item> flux(long id) {
            return run(Flux.just(new Item(id)));
        }

        @Cacheable(cacheNames = "tagged-pages", key = "#id")
        public String page(long id, Supplier<Object> parts) {
            return run(parts.get().toString());
        }

        @CachePut("tagged-items")
        @CacheTags("#result.id")
        public Item save(long shelf, long id) {
            return new Item(id);
        }

        @CacheableEach(cache = "tagged-each", id = "#result.id")
        @CacheTags("#result.id")
        public List<Item> each(List<Long> ids) {
            return run(ids.stream().map(Item::new).toList());
        }
    }

    static class Writer {
        @CacheEvictTags("#tags")
        public void change(Object... tags) {}

        @CacheEvictTags({"'shelf ' + #shelf", "#result?.id"})
        public Mono<Item> insert(long shelf, long id) {
            return Mono.just(new Item(id));
        }

        @CacheEvictTags("#id")
        public void fail(long id) {
            throw new ArithmeticException();
        }
    }

    private final long shelf = newId();
    private final long id = newId();
    private final Queries onA = a.create(Queries.class);
    private final Queries onB = b.create(Queries.class);
    private final Writer writer = a.create(Writer.class);

    private int runsOnB(Runnable reads) {
        int before = onB.runs();
        reads.run();
        return onB.runs() - before;
    }

    @Test
    void eachRowOfALongListMayBeATag() {
        long[] ids = LongStream.rangeClosed(1, 9000).map(row -> -row).toArray();

        assertThat(runsOnB(() -> List.of(1, 2).forEach(call -> onB.list(shelf, ids))))
                .isEqualTo(1);
    }

    @Test
    void aTagTakesItsEntriesFromEveryCacheAndLeavesTheRest() {
        long other = newId();
        Runnable tagged = () -> {
            onB.list(shelf, other, id);
            onB.first(shelf, id);
            onB.flux(id).blockLast();
            onB.each(List.of(id));
        };
        Runnable rest = () -> {
            onB.list(shelf, other);
            onB.each(List.of(other));
        };
        tagged.run();
        rest.run();
        assertThat(runsOnB(tagged)).isZero();

        writer.change((int) id, "unused");
        settle();

        assertThat(runsOnB(rest)).isZero();
        assertThat(runsOnB(tagged)).isEqualTo(4);
    }

    @Test
    void theWriterSeesItAtOnce() {
        onA.list(shelf, id);

        writer.change(id);
        onA.list(shelf, id);

        assertThat(onA.runs()).isEqualTo(2);
    }

    @Test
    void anAbsentValueKeepsTheTagsOfItsArguments() {
        onB.first(shelf, null);
        assertThat(runsOnB(() -> onB.first(shelf, null))).isZero();

        writer.insert(shelf, id).block();
        settle();

        assertThat(runsOnB(() -> onB.first(shelf, null))).isOne();
    }

    @Test
    void tagsTravelThroughRedis() {
        long shared = sharedId(onA, onB, (node, key) -> node.list(shelf, key));

        writer.change(shared);
        settle();

        assertThat(runsOnB(() -> onB.list(shelf, shared))).isOne();
    }

    @Test
    void aValueBuiltFromATaggedOneGoesWithIt() {
        onB.list(shelf, id);
        Runnable page = () -> onB.page(id, () -> onB.list(shelf, id));
        assertThat(runsOnB(page)).isOne();

        writer.change(id);
        settle();

        assertThat(runsOnB(page)).isEqualTo(2);
    }

    @Test
    void aPutIsTaggedToo() {
        onB.save(shelf, id);
        settle();
        assertThat(runsOnB(() -> onB.first(shelf, id))).isZero();

        writer.change(id);
        settle();

        assertThat(runsOnB(() -> onB.first(shelf, id))).isOne();
    }

    @Test
    void aMethodThatThrowsEvictsNothing() {
        onB.list(shelf, id);

        assertThatThrownBy(() -> writer.fail(id)).isInstanceOf(ArithmeticException.class);
        settle();

        assertThat(runsOnB(() -> onB.list(shelf, id))).isZero();
    }

    @Test
    void aCompositeTagIsAClearError() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> writer.change(id, List.of(1, 2)))
                .withMessageContaining("A tag is text or a simple value");
        // The method has run, so every tag went instead.
        settle();
    }
}
