package io.freshet.node;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static io.freshet.node.Rig.BOUND;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.FreshetCache;
import io.freshet.Read;
import io.freshet.Version;
import io.freshet.log.OutboxRow;
import io.freshet.log.Round;
import io.freshet.log.RoundFormat;
import io.freshet.shared.Mark;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node stays fresh on the outbox alone while no round comes. */
class RidingTest {
    private final Rig rig = new Rig();

    @BeforeEach
    void fill() {
        rig.database.putAll(Map.of("k", "old", "other", "kept"));
        rig.read("k");
        rig.read("other");
    }

    /** Lets the node's loops run for twice the bound. */
    private void standStill() {
        for (int i = 0; i < 16; i++) {
            look();
        }
    }

    private void look() {
        rig.pass(BOUND.dividedBy(8));
        rig.probe();
        rig.step("rider");
    }

    @Test
    void onlyTheKeysInTheOutboxAreLoadedAgainAndOnlyOnce() {
        rig.writeElsewhere("k", "new");
        standStill();

        assertThat(rig.node.freshness().riding()).isTrue();
        assertThat(rig.read("k")).isEqualTo(new Read<>("new", DATABASE));
        standStill();
        assertThat(rig.read("k")).isEqualTo(new Read<>("new", L1));
        assertThat(rig.read("other")).isEqualTo(new Read<>("kept", L1));

        rig.writeElsewhere("k", "newer");
        look();
        assertThat(rig.get("k")).isEqualTo("newer");
    }

    @Test
    void aHealthyNodeNeverLooksAndOneThatHasCaughtUpStops() {
        for (int i = 0; i < 16; i++) {
            look();
            rig.publish();
        }
        assertThat(rig.looks).hasValue(0);

        standStill();
        rig.catchUp();
        rig.looks.set(0);
        look();
        assertThat(rig.looks).hasValue(0);
        assertThat(rig.gauge("riding")).isZero();
    }

    @Test
    void aLoadFromBeforeTheLookIsNotStored() throws Exception {
        rig.database.put("slow", "old");
        StalledLoad slow = new StalledLoad(rig, "slow");
        rig.writeElsewhere("slow", "new");
        standStill();
        slow.resume();

        assertThat(rig.get("slow")).isEqualTo("new");
    }

    @Test
    void clearsAndTagsAreForeseenToo() {
        FreshetCache<String, String> tagged = rig.open("tagged").tagged((key, value) -> List.of("tag"));
        tagged.get("k", rig::load);
        rig.database.put("k", "new");
        rig.outbox.add(new OutboxRow(0, "cache", null));
        rig.outbox.add(new OutboxRow(0, Tags.CACHE, List.of("tag")));
        standStill();

        assertThat(rig.get("k")).isEqualTo("new");
        assertThat(tagged.get("k", rig::load)).isEqualTo("new");
        assertThat(rig.read("k").source()).isEqualTo(L1);
        assertThat(tagged.read("k", rig::load, null).source()).isEqualTo(L1);
    }

    @Test
    void aNodeThatLacksAPublishedRoundIsDegradedUntilItIsLeftInTheDatabase() {
        rig.writeElsewhere("k", "new");
        Round missed = rig.publishUnseen();
        standStill();
        assertThat(rig.node.freshness().degraded()).isTrue();

        rig.lastRounds.add(RoundFormat.encode(missed));
        look();
        assertThat(rig.get("k")).isEqualTo("new");
        assertThat(rig.read("other").source()).isEqualTo(L1);
    }

    @Test
    void lastRoundsThatDoNotReachBackFarEnoughCostNoCopies() {
        Round missed = rig.publishUnseen();
        Round left = rig.publishUnseen();
        rig.lastRounds.add(RoundFormat.encode(left));
        standStill();
        assertThat(rig.node.freshness().degraded()).isTrue();

        rig.deliver(missed);
        look();
        assertThat(rig.read("other").source()).isEqualTo(L1);
    }

    @Test
    void aMarkThatIsAheadOfTheNodeDoesNotVouchForAForeseenKey() {
        rig.writeElsewhere("k", "new");
        standStill();
        // The backlog became a clear, for which the sweeper deletes nothing.
        rig.redis.mark = new Mark(0, rig.claimed + 5);

        assertThat(rig.get("k")).isEqualTo("new");
    }

    @Test
    void aRoundThatTheNodeMissesEndsTheRide() {
        standStill();
        rig.writeElsewhere("k", "new");
        rig.pass(BOUND);
        rig.publishUnseen();
        look();

        assertThat(rig.get("k")).isEqualTo("new");
    }

    @Test
    void aProvisionalClearHoldsFreshnessBackAndCostsNothingOnceItsKeysAreNamed() {
        standStill();
        rig.outbox.add(new OutboxRow(5, "cache", null, true));
        look();
        assertThat(rig.node.freshness().lag()).isGreaterThanOrEqualTo(BOUND.dividedBy(8));

        rig.outbox.add(new OutboxRow(5, "cache", List.of("k")));
        standStill();
        assertThat(rig.read("other").source()).isEqualTo(L1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aProvisionalClearThatIsNeverSettledClears(boolean published) {
        rig.database.put("k", "new");
        if (published) {
            rig.unsettled.add("cache");
        } else {
            rig.outbox.add(new OutboxRow(5, "cache", null, true));
        }
        standStill();

        assertThat(rig.read("k")).isEqualTo(new Read<>("new", DATABASE));
        standStill();
        assertThat(rig.read("k").source()).isEqualTo(L1);
    }

    @Test
    void moreRowsThanALookTakesClearEveryCacheOnce() {
        for (int i = 0; i < 101; i++) {
            rig.writeElsewhere("k", "new");
        }
        standStill();
        assertThat(rig.read("k")).isEqualTo(new Read<>("new", DATABASE));
        standStill();
        assertThat(rig.read("k").source()).isEqualTo(L1);
    }

    @Test
    void rowsTooManyToStepOverDegradeTheNodeAndAreNotReadAgainAtOnce() {
        rig.backlogTooLarge = true;
        standStill();

        assertThat(rig.node.freshness().degraded()).isTrue();
        assertThat(rig.looks).hasValue(1);
    }

    @Test
    void anotherIncarnationProvesNothing() {
        look();
        rig.members.otherIncarnation = true;
        standStill();

        assertThat(rig.node.freshness().degraded()).isTrue();
    }

    @Test
    void aReaderWithAVersionSeesTheWriteWithoutWaitingForTheLog() {
        standStill();
        rig.writeElsewhere("k", "new");

        assertThat(rig.cache
                        .read("k", rig::load, new Version(rig.logId, rig.claimed + 1))
                        .value())
                .isEqualTo("new");
    }
}
