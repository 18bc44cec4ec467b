package io.freshet.node;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static io.freshet.Source.L2;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Read;
import io.freshet.log.OutboxRow;
import io.freshet.log.Round;
import io.freshet.log.RoundFormat;
import io.freshet.shared.Mark;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The {@code asOf} rule: once a node has applied an invalidation, nothing brings the old value back. */
class CopyRulesTest {

    private final Rig rig = new Rig();

    /** The ways in which a node learns that a key may have changed. */
    @SuppressWarnings("ImmutableEnumChecker")
    enum Invalidation {
        KEY(Rig::publish),
        CLEAR(rig -> {
            rig.outbox.set(0, new OutboxRow(0, "cache", null));
            rig.publish();
        }),
        GAP(rig -> {
            rig.publishUnseen();
            rig.publish();
        }),
        LATER_FORMAT(rig -> {
            byte[] record = RoundFormat.encode(rig.publishUnseen());
            record[0] = 2;
            rig.deliver(record);
        }),
        NEW_LOG(rig -> {
            rig.outbox.clear();
            rig.logId = 8;
            rig.claimed = 1;
            rig.catchUp();
        });

        private final Consumer<Rig> delivery;

        Invalidation(Consumer<Rig> delivery) {
            this.delivery = delivery;
        }

        void write(Rig rig) {
            rig.writeElsewhere("k", "new");
            delivery.accept(rig);
        }
    }

    @BeforeEach
    void fill() {
        rig.database.put("k", "old");
    }

    @ParameterizedTest
    @EnumSource
    void theCopiesInBothLevelsBecomeUnusable(Invalidation invalidation) {
        rig.read("k");
        assertThat(rig.redis.entries).hasSize(1);

        invalidation.write(rig);

        assertThat(rig.read("k")).isEqualTo(new Read<>("new", DATABASE));
        assertThat(rig.read("k")).isEqualTo(new Read<>("new", L1));
    }

    @ParameterizedTest
    @EnumSource
    void aSlowLoadEntersNeitherLevelAndIsNotShared(Invalidation invalidation) throws Exception {
        StalledLoad slow = new StalledLoad(rig, "k");
        invalidation.write(rig);
        var second = Rig.untilBlocked(() -> rig.get("k"));

        assertThat(slow.resume()).isEqualTo("old");

        assertThat(second.get()).isEqualTo("new");
        assertThat(rig.get("k")).isEqualTo("new");
        assertThat(rig.redis.entries.values()).allMatch(entry -> entry.content().bytes()[0] == 'n');
    }

    @ParameterizedTest
    @EnumSource
    void aDelayedReplyFromRedisIsNotUsed(Invalidation invalidation) {
        onlyInRedis();
        rig.redis.afterRead = () -> invalidation.write(rig);

        assertThat(rig.read("k")).isEqualTo(new Read<>("new", DATABASE));
    }

    @Test
    void aValueBuiltWhileARoundIsHalfAppliedIsNotStored() {
        FreshetCache<String, String> outer = rig.open("outer");
        KeyCodec<String> text = KeyCodec.of(String.class);
        // Evicting from this cache is the moment between the round's other two evictions.
        rig.node.cache(
                "between",
                new KeyCodec<String>() {
                    @Override
                    public List<String> toParts(String key) {
                        return text.toParts(key);
                    }

                    @Override
                    public String fromParts(List<String> parts) {
                        rig.database.put("built from", outer.get("k", rig::get));
                        return text.fromParts(parts);
                    }
                },
                Codec.text());
        rig.database.put("k", "old");
        rig.get("k");

        rig.outbox.add(new OutboxRow(0, "outer", List.of("k")));
        rig.outbox.add(new OutboxRow(0, "between", List.of("k")));
        rig.writeElsewhere("k", "new");
        rig.publish();

        assertThat(rig.database).containsEntry("built from", "old");
        assertThat(outer.get("k", rig::get)).isEqualTo("new");
    }

    @Test
    void aMarkVouchesForAnEntryFromBeforeTheNodesGap() {
        onlyInRedis();
        assertThat(rig.read("k")).isEqualTo(new Read<>("old", L2));
        assertThat(rig.read("k")).isEqualTo(new Read<>("old", L1));
    }

    @Test
    void aMarkDoesNotVouchForAnEntryFromBeforeItsSince() {
        onlyInRedis();
        rig.redis.mark = new Mark(rig.redis.mark.through(), rig.redis.mark.through());

        assertThat(rig.read("k").source()).isEqualTo(DATABASE);
    }

    @Test
    void aMarkDoesNotVouchAgainstAClear() {
        onlyInRedis();
        Invalidation.CLEAR.write(rig);
        rig.redis.mark = new Mark(1, rig.claimed - 1);

        assertThat(rig.read("k")).isEqualTo(new Read<>("new", DATABASE));
    }

    @Test
    void aClearThatTheNodeMissedIsKnownFromLaterRounds() {
        rig.read("k");
        rig.database.put("k", "new");
        rig.outbox.add(new OutboxRow(0, "cache", null));
        rig.publishUnseen();
        rig.catchUp();
        rig.redis.mark = new Mark(1, rig.claimed - 1);

        assertThat(rig.read("k")).isEqualTo(new Read<>("new", DATABASE));
    }

    @Test
    void aFillIsRaisedToTheAppliedVersion() throws Exception {
        StalledLoad slow = new StalledLoad(rig, "k");
        rig.catchUp();

        slow.resume();

        assertThat(rig.redis.entries.values()).singleElement().matches(entry -> entry.asOf() == rig.claimed - 1);
    }

    @Test
    void repeatedForeignAndGarbledRecordsChangeNothing() {
        rig.writeElsewhere("k", "new");
        Round round = rig.publishUnseen();
        rig.deliver(round);
        rig.read("k");

        rig.deliver(round);
        rig.deliver(new Round(rig.logId + 1, 1000, 999, 1000, round.clears(), round.rows()));
        rig.deliver(new byte[] {1, 2, 3});

        assertThat(rig.read("k").source()).isEqualTo(L1);
        assertThat(rig.node.freshness().applied().number()).isEqualTo(round.version());
    }

    /** A gap empties L1, and the mark then says that no round in it touched the key. */
    private void onlyInRedis() {
        rig.read("k");
        rig.publishUnseen();
        rig.publish();
        rig.redis.mark = new Mark(1, rig.claimed - 1);
    }
}
