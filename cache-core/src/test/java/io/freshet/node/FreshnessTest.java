package io.freshet.node;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static io.freshet.node.Rig.BOUND;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.FreshetCache;
import io.freshet.Read;
import io.freshet.Version;
import io.freshet.shared.Mark;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The clock rule: what a node serves when it cannot prove that it has applied every write. */
class FreshnessTest {

    private static final Duration OVER_HALF = BOUND.multipliedBy(3).dividedBy(5);

    private final Rig rig = new Rig();

    @BeforeEach
    void fill() {
        rig.database.put("k", "old");
        rig.read("k");
    }

    @Test
    void aCutOffNodeServesNeitherLevelPastTheBound() {
        rig.writeElsewhere("k", "new");
        rig.pass(OVER_HALF);
        assertThat(rig.read("k")).isEqualTo(new Read<>("old", L1));

        rig.pass(OVER_HALF);

        assertThat(rig.node.freshness().degraded()).isTrue();
        assertThat(rig.read("k")).isEqualTo(new Read<>("new", DATABASE));
    }

    @Test
    void aDegradedNodeIsAShortLivedCache() {
        rig.pass(BOUND);
        assertThat(rig.read("k").source()).isEqualTo(DATABASE);
        rig.pass(OVER_HALF);
        assertThat(rig.read("k").source()).isEqualTo(L1);
        rig.pass(OVER_HALF);
        assertThat(rig.read("k").source()).isEqualTo(DATABASE);
    }

    @Test
    void aNodeIsWarmAgainOnceItHasCaughtUp() {
        rig.pass(Duration.ofMinutes(1));

        rig.catchUp();

        assertThat(rig.read("k").source()).isEqualTo(L1);
    }

    @Test
    void theRoundThatWasClaimedAtTheProbeProvesNothing() {
        var snapshotTakenEarly = rig.publishUnseen();
        rig.claimed = snapshotTakenEarly.version();
        rig.writeElsewhere("k", "new");
        rig.pass(BOUND);
        rig.probe();

        rig.deliver(snapshotTakenEarly);

        assertThat(rig.get("k")).isEqualTo("new");
    }

    @Test
    void roundsWithoutProbesProveNothing() {
        rig.databaseDown = true;
        rig.pass(BOUND);

        rig.catchUp();

        assertThat(rig.node.freshness().degraded()).isTrue();
    }

    @Test
    void aCounterThatWentBackProvesNothingAndEndsTheLog() {
        rig.catchUp();
        rig.pass(BOUND);
        rig.claimed = 1;

        rig.probe();

        assertThat(rig.node.freshness().degraded()).isTrue();
        assertThat(rig.retired).isTrue();
    }

    @Test
    void aPauseWhileRedisAnswersMakesItsEntryUnusable() {
        rig.publishUnseen();
        rig.catchUp();
        rig.redis.mark = new Mark(1, rig.claimed - 1);
        rig.redis.afterRead = () -> {
            rig.writeElsewhere("k", "new");
            rig.pass(BOUND);
        };

        assertThat(rig.get("k")).isEqualTo("new");
    }

    @Test
    void aValueBuiltFromAnotherIsNoFresherThanIt() {
        FreshetCache<String, String> outer = rig.open("outer");
        rig.writeElsewhere("k", "new");
        rig.pass(OVER_HALF);
        assertThat(outer.get("k", rig::get)).isEqualTo("old");

        rig.pass(OVER_HALF);

        assertThat(outer.get("k", rig::get)).isEqualTo("new");
    }

    @Test
    void aLoadThatBeganTooLongAgoIsNotSharedOnADegradedNode() throws Exception {
        rig.database.put("slow", "old");
        StalledLoad slow = new StalledLoad(rig, "slow");
        rig.writeElsewhere("slow", "new");
        rig.pass(BOUND);
        var late = Rig.untilBlocked(() -> rig.get("slow"));

        slow.resume();

        assertThat(late.get()).isEqualTo("new");
    }

    @Test
    void aReaderWithAVersionLoadsAfreshUntilTheNodeHasIt() {
        FreshetCache<String, String> outer = rig.open("outer");
        outer.get("k", rig::get);
        rig.writeElsewhere("k", "new");
        Version written = new Version(rig.logId, rig.claimed + 1);

        assertThat(outer.read("k", rig::get, written)).isEqualTo(new Read<>("new", DATABASE));

        rig.catchUp();
        assertThat(outer.read("k", rig::get, written).source()).isEqualTo(L1);
    }

    @Test
    void aVersionOfALogThatTheNodeHasNotMetYetIsHonoured() {
        rig.database.put("k", "new");
        rig.logId = 9;

        assertThat(rig.cache.read("k", rig::load, new Version(rig.logId, 1)).value())
                .isEqualTo("new");
    }

    @Test
    void aVersionThatNoWriteWasGivenCausesNoLoad() {
        for (Version forged : List.of(
                new Version(rig.logId + 1, 1),
                new Version(rig.logId, rig.claimed + 2),
                new Version(rig.logId, 1L << 50))) {
            assertThat(rig.cache.read("k", rig::load, forged).source()).isEqualTo(L1);
        }
    }

    @Test
    void theVersionOfAWriterWhoCouldNotReadTheCounterStandsForEveryWrite() {
        rig.writeElsewhere("k", "new");

        assertThat(rig.cache
                        .read("k", rig::load, new Version(rig.logId + 1, Version.UNREACHABLE))
                        .value())
                .isEqualTo("new");
    }

    @Test
    void aVisitsVersionHoldsForEveryReadOnItsThread() {
        rig.writeElsewhere("k", "new");

        try (Binding request = rig.node
                .visit(new Version(rig.logId, rig.claimed + 1), write -> {})
                .bind()) {
            assertThat(rig.get("k")).isEqualTo("new");
        }
    }

    @Test
    void valuesAndAbsencesExpireByTheirOwnTtls() {
        rig.read("absent");
        rig.redis.entries.clear();

        rig.pass(Rig.ABSENT_TTL);
        rig.catchUp();
        assertThat(rig.read("absent").source()).isEqualTo(DATABASE);
        assertThat(rig.read("k").source()).isEqualTo(L1);

        rig.pass(Rig.TTL);
        rig.catchUp();
        assertThat(rig.read("k").source()).isEqualTo(DATABASE);
    }
}
