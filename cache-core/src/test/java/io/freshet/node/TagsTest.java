package io.freshet.node;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static io.freshet.Source.L2;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Source;
import io.freshet.log.OutboxRow;
import io.freshet.runtime.Waits;
import io.freshet.shared.Mark;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TagsTest {
    private final Rig rig = new Rig();
    private final FreshetCache<String, String> lists = rig.cache.tagged((key, value) -> List.of(key.split("\\+")));

    private Source read(String key) {
        return lists.read(key, rig::load, null).source();
    }

    private void invalidateElsewhere(String tag) {
        rig.outbox.add(new OutboxRow(0, "#tags", tag == null ? null : List.of(tag)));
        rig.publish();
    }

    @Test
    void aTagTakesItsEntriesFromBothLevelsAndLeavesTheRest() {
        List.of("a+b", "b", "c").forEach(this::read);

        invalidateElsewhere("b");

        assertThat(Stream.of("a+b", "b", "c").map(this::read)).containsExactly(DATABASE, DATABASE, L1);
        assertThat(read("a+b")).isEqualTo(L1);
    }

    @Test
    void anOwnInvalidationIsSeenAtOnceAndIsOneRow() {
        IntStream.range(0, 1000).forEach(i -> read("all+" + i));

        rig.node.invalidateTags(List.of("all"));

        assertThat(rig.outbox).extracting(OutboxRow::keys).containsExactly(List.of("all"));
        assertThat(read("all+7")).isEqualTo(DATABASE);
    }

    @Test
    void aLoadThatATagOvertookIsNeitherStoredNorShared() throws Exception {
        CompletableFuture<String> slow = new CompletableFuture<>();
        CompletableFuture<String> first = lists.async().get("a", key -> slow);
        rig.database.put("a", "new");
        invalidateElsewhere("a");
        FutureTask<String> second = Rig.untilBlocked(() -> lists.get("a", rig::load));

        slow.complete("old");

        assertThat(first.get()).isEqualTo("old");
        assertThat(second.get()).isEqualTo("new");
    }

    @Test
    void aLoadThatATagOvertookIsNotStored() {
        lists.get("a", key -> {
            invalidateElsewhere("a");
            return "old";
        });

        assertThat(read("a")).isEqualTo(DATABASE);
    }

    @Test
    void anEntryFromRedisKeepsItsTags() {
        read("a");
        FreshetCache<String, String> cold = rig.coldOpening();
        assertThat(cold.read("a", rig::load, null).source()).isEqualTo(L2);

        invalidateElsewhere("a");

        assertThat(cold.read("a", rig::load, null).source()).isEqualTo(DATABASE);
    }

    @Test
    void aMarkDoesNotVouchForATag() {
        read("a");
        invalidateElsewhere("a");
        rig.redis.mark = new Mark(0, rig.claimed - 1);

        assertThat(read("a")).isEqualTo(DATABASE);
    }

    @Test
    void aValueGoesWithTheTagsOfWhatItWasBuiltFrom() {
        FreshetCache<String, String> pages = rig.open("pages");
        read("a");
        pages.get("page", key -> lists.get("a", rig::load) + lists.get("b", rig::load));

        for (String tag : List.of("a", "b")) {
            invalidateElsewhere(tag);
            assertThat(pages.read("page", key -> lists.get("a", rig::load) + lists.get("b", rig::load), null)
                            .source())
                    .isEqualTo(DATABASE);
        }
    }

    @Test
    void aTransactionDoesNotGetWhatItsTagCovers() {
        read("a");
        read("b");
        rig.begin(false);
        rig.node.invalidateTags(List.of("a"));

        assertThat(Stream.of("a", "b").map(this::read)).containsExactly(DATABASE, L1);
    }

    @Test
    void tooManyTagsAtOnceTakeEveryTaggedEntry() {
        read("a");
        rig.read("untagged");

        invalidateElsewhere(null);

        assertThat(read("a")).isEqualTo(DATABASE);
        assertThat(rig.read("untagged").source()).isEqualTo(L1);
    }

    @Test
    void aPutGoesWithItsTagBeforeAndAfterItsRound() {
        lists.put("a", "put");
        lists.put("b", "put");
        rig.node.invalidateTags(List.of("a"));
        assertThat(lists.get("a")).isNull();
        rig.publish();
        assertThat(lists.get("b")).isEqualTo("put");

        invalidateElsewhere("b");

        assertThat(lists.get("b")).isNull();
    }

    @Test
    void aValueWithTooManyTagsIsReturnedButNotCached() {
        FreshetCache<String, String> many = rig.cache.tagged((key, value) ->
                IntStream.range(0, Integer.parseInt(key)).mapToObj(i -> "t" + i).toList());

        assertThat(many.get("10000", key -> "fits")).isEqualTo("fits");
        assertThat(many.get("10001", key -> "too many")).isEqualTo("too many");

        assertThat(many.get("10000")).isEqualTo("fits");
        assertThat(many.get("10001")).isNull();
    }

    @Test
    void aReaderWhoSharesALoadThatOutlastsTheBoundStillSeesAnOwnWriteToItsTag() throws Exception {
        FreshetCache<String, String> slow = rig.cache.tagged((key, value) -> List.of("slow"));
        CompletableFuture<String> old = new CompletableFuture<>();
        FutureTask<String> leader =
                Rig.untilBlocked(() -> slow.get("shared", key -> Waits.result(old, Duration.ofMinutes(1), "load")));
        rig.node.invalidateTags(List.of("slow"));
        FutureTask<String> reader = Rig.untilBlocked(() -> slow.get("shared", key -> "new"));

        rig.pass(Rig.BOUND);
        rig.probe();
        old.complete("old");

        assertThat(leader.get()).isEqualTo("old");
        assertThat(reader.get()).isEqualTo("new");
    }

    @Test
    void soDoesOneWhoPausesOverAnEntryFromRedis() {
        rig.cache.tagged((key, value) -> List.of("slow")).get("paused", key -> "old");
        rig.node.invalidateTags(List.of("slow"));
        Codec<String> text = Codec.text();
        Codec<String> pausing = Codec.ofImmutable(text.shape(), text::encode, bytes -> {
            rig.pass(Rig.BOUND);
            rig.probe();
            return text.decode(bytes);
        });

        assertThat(rig.node.cache("cache", KeyCodec.of(String.class), pausing).get("paused"))
                .isNull();
    }
}
