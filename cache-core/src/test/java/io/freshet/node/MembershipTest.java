package io.freshet.node;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static io.freshet.node.Rig.BOUND;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Read;
import io.freshet.Version;
import io.freshet.log.OutboxRow;
import io.freshet.outbox.Members;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a node does so that strong writes elsewhere can rely on it. */
class MembershipTest {
    private static final Duration TERM = BOUND.plus(Members.GRACE);

    private final Rig rig = new Rig();
    private final FakeMembers members = rig.members;

    @BeforeEach
    void fill() {
        rig.database.put("k", "old");
    }

    @Test
    void aNodeThatNobodyWaitsForWritesNothing() {
        int before = members.writes.get();

        rig.writeElsewhere("k", "new");
        rig.catchUp();
        rig.step("acknowledger");

        assertThat(members.writes).hasValue(before);
    }

    @Test
    void aNodeThatMayHaveBeenRemovedServesNotEvenItsRecentLoads() {
        rig.pass(TERM.minusMillis(10));
        rig.get("k");
        assertThat(rig.read("k").source()).isEqualTo(L1);
        rig.pass(Duration.ofMillis(10));

        rig.writeElsewhere("k", "new");

        assertThat(rig.read("k")).isEqualTo(new Read<>("new", DATABASE));
        assertThat(rig.read("k").source()).isEqualTo(DATABASE);
    }

    @Test
    void itsReadersShareTheNextLoad() {
        rig.pass(TERM);
        Queue<Runnable> resumptions = new ArrayDeque<>();
        rig.workers = resumptions::add;
        List<CompletableFuture<String>> loads = new ArrayList<>();
        Supplier<CompletableFuture<String>> read = () -> rig.cache.async().get("k", key -> {
            loads.add(new CompletableFuture<>());
            return loads.get(loads.size() - 1);
        });
        CompletableFuture<String> first = read.get();
        List<CompletableFuture<String>> later = List.of(read.get(), read.get(), read.get());

        for (String value : List.of("old", "new")) {
            loads.get(loads.size() - 1).complete(value);
            while (!resumptions.isEmpty()) {
                resumptions.remove().run();
            }
        }

        assertThat(first).isCompletedWithValue("old");
        assertThat(later).allSatisfy(reader -> assertThat(reader).isCompletedWithValue("new"));
        assertThat(loads).hasSize(2);
    }

    @Test
    void afterJoiningAgainItServesNothingFromBeforeTheJoin() {
        rig.pass(TERM);
        members.rows.clear();
        members.beforeWrite = () -> {
            rig.get("k");
            rig.writeElsewhere("k", "new");
        };

        rig.probe();

        assertThat(members.rows).hasSize(1);
        assertThat(rig.read("k")).isEqualTo(new Read<>("new", DATABASE));
        assertThat(rig.read("k").source()).isEqualTo(L1);
    }

    @Test
    void answeringARollCallCostsNoHit() {
        rig.get("k");
        members.suspect(members.own);

        rig.probe();

        assertThat(members.rows.get(members.own).suspicion()).isZero();
        assertThat(rig.read("k").source()).isEqualTo(L1);
    }

    @Test
    void aSuspectThatCannotAnswerStopsServingThoughItIsFresh() {
        rig.get("k");
        members.suspect(members.own);
        members.beforeWrite = () -> {
            throw new IllegalStateException("The write fails");
        };

        rig.pass(TERM);
        rig.catchUp();

        assertThat(rig.read("k").source()).isEqualTo(DATABASE);
    }

    @Test
    void aRowThatGoesBeforeTheAnswerIsJoinedAnew() {
        long first = members.own;
        members.suspect(first);
        members.beforeWrite = () -> members.rows.remove(first);

        rig.probe();

        assertThat(members.rows).hasSize(1).doesNotContainKey(first);
    }

    @Test
    void aLapseDoesNotEndAPendingWrite() {
        members.suspect(members.own);
        members.beforeWrite = () -> {
            throw new IllegalStateException("The write fails");
        };
        rig.pass(TERM);
        rig.cache.invalidate("k");

        rig.probe();

        assertThat(rig.meters.get("freshet.writes.pending").gauge().value()).isOne();
    }

    @Test
    void itStopsServingBeforeItLeavesAndNeverJoinsAgain() {
        rig.get("k");
        List<Read<String>> whileLeaving = new ArrayList<>();
        members.beforeWrite = () -> whileLeaving.add(rig.read("k"));

        rig.node.close();
        rig.probe();

        assertThat(whileLeaving).containsExactly(new Read<>("old", DATABASE));
        assertThat(members.rows).isEmpty();
    }

    @Test
    void itAcknowledgesABarrierOnceItHasReachedThatVersion() {
        long asked = members.raiseBarrier().counter().claimed() + 1;

        rig.publish();
        assertThat(acknowledged().number()).isZero();

        rig.publish();
        assertThat(acknowledged()).isEqualTo(new Version(rig.logId, asked));
    }

    @Test
    void itAcknowledgesABarrierThatAGapHid() {
        long asked = members.raiseBarrier().counter().claimed() + 1;
        rig.publishUnseen();

        rig.publish();
        rig.publish();

        assertThat(acknowledged().number()).isGreaterThanOrEqualTo(asked);
    }

    @Test
    void itAcknowledgesABarrierThatAnOverflowHid() {
        long asked = rig.claimed + 1;
        rig.outbox.add(new OutboxRow(0, Members.BARRIERS, null));

        rig.publish();
        rig.publish();

        assertThat(acknowledged().number()).isEqualTo(asked);
    }

    @Test
    void aFailedAcknowledgementIsRepeated() {
        long asked = members.raiseBarrier().counter().claimed() + 1;
        rig.publish();
        rig.publish();
        rig.databaseDown = true;
        assertThat(acknowledged().number()).isZero();

        rig.databaseDown = false;

        assertThat(acknowledged().number()).isEqualTo(asked);
    }

    private Version acknowledged() {
        rig.step("acknowledger");
        return members.rows.get(members.own).acknowledged();
    }
}
