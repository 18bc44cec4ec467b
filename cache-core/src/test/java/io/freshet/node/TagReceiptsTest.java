package io.freshet.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Source;
import io.freshet.log.OutboxRow;
import io.freshet.shared.Content;
import io.freshet.shared.Entry;
import io.freshet.shared.Mark;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A tagged entry from before a gap, as a node that has just started finds it. */
class TagReceiptsTest {
    private final Rig rig = new Rig();

    private FreshetCache<String, String> opening() {
        return rig.coldOpening().tagged((key, value) -> List.of("a", "b"));
    }

    private Source afterAGap() {
        rig.publishUnseen();
        rig.publish();
        rig.redis.mark = new Mark(0, rig.claimed - 1);
        return opening().read("k", key -> "new", null).source();
    }

    @BeforeEach
    void fill() {
        opening().get("k", key -> "old");
    }

    @Test
    void itIsUsedIfEachTagHasItsReceipt() {
        assertThat(afterAGap()).isEqualTo(Source.L2);
    }

    @Test
    void notIfOneWasSweptOrLost() {
        rig.redis.receipts.keySet().removeIf(name -> name.endsWith("b"));
        assertThat(afterAGap()).isEqualTo(Source.DATABASE);
    }

    @Test
    void notIfAReceiptIsYoungerThanIt() {
        rig.redis.receipts.replaceAll((name, old) -> new Entry(old.asOf() + 1, 0, 1000, 1000, List.of(), Content.NONE));
        assertThat(afterAGap()).isEqualTo(Source.DATABASE);
    }

    @Test
    void notIfAllTagsAreClearedWhileItIsDecoded() {
        rig.publishUnseen();
        rig.publish();
        rig.redis.mark = new Mark(0, rig.claimed + 5);
        Codec<String> slow = Codec.ofImmutable("text", Codec.text()::encode, bytes -> {
            rig.outbox.add(new OutboxRow(0, Tags.CACHE, null));
            rig.publish();
            return "old";
        });

        assertThat(rig.node.cache("cache", KeyCodec.of(String.class), slow).get("k"))
                .isNull();
    }

    @Test
    void notIfAllTagsWereClearedSince() {
        rig.outbox.add(new OutboxRow(0, Tags.CACHE, null));
        assertThat(afterAGap()).isEqualTo(Source.DATABASE);
    }
}
