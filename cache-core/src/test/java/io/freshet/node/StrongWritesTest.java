package io.freshet.node;

import static io.freshet.node.Rig.BOUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.FreshetCache;
import io.freshet.UnconfirmedWriteException;
import io.freshet.Version;
import io.freshet.Write;
import io.freshet.node.CacheSettings.Consistency;
import io.freshet.outbox.Members;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which writes wait, and for what. One other member answers only when a test says so. */
@Timeout(10)
class StrongWritesTest {
    private static final long OTHER = 2;
    private static final Duration OTHERS_BOUND = Duration.ofSeconds(5);
    private static final Duration MOMENT = Duration.ofMillis(1);

    private final Rig rig = new Rig();
    private final FakeMembers members = rig.members;
    private FreshetCache<String, String> strong;

    @BeforeEach
    void open() {
        rig.caches.put("strong", Rig.settings().consistency(Consistency.STRONG).build());
        strong = rig.open("strong");
        members.add(OTHER, OTHERS_BOUND);
    }

    static Stream<Consumer<StrongWritesTest>> writes() {
        return Stream.of(
                test -> test.strong.invalidate("k"),
                test -> test.strong.put("k", "v"),
                test -> test.strong.update("k", () -> "v"),
                test -> test.strong.clear(),
                test -> test.rig.node.invalidateTags(List.of("tag")),
                test -> test.rig.cache.invalidate("k").awaitEverywhere(),
                test -> test.rig.node.awaitEverywhere(),
                test -> test.inTransaction(() -> {
                    test.strong.invalidate("a");
                    test.strong.put("b", "v");
                }),
                test -> test.inTransaction(() -> test.strong.update("k", () -> "v")),
                test -> new CollectedWaits(test.rig.node::change).waitAfter(() -> {
                    test.inTransaction(() -> test.strong.invalidate("a"));
                    return test.strong.invalidate("b");
                }),
                test -> test.strong.update("k", () -> {
                    test.inTransaction(() -> {});
                    return "v";
                }));
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aWriteWaitsOnceForEveryMember(Consumer<StrongWritesTest> write) throws Exception {
        FutureTask<Boolean> writing = inBackground(() -> write.accept(this));

        reachOwnNode();
        assertThat(waits("acknowledged")).isZero();
        acknowledgeOnOther();

        assertThat(writing.get(5, TimeUnit.SECONDS)).isTrue();
        assertThat(waits("acknowledged")).isOne();
    }

    @Test
    void otherWritesDoNotWait() {
        rig.cache.invalidate("k");
        inTransaction(() -> rig.cache.put("k", "v"));
        new Rig().node.invalidateTags(List.of("tag"));

        rig.step("barriers");

        assertThat(barriers()).isZero();
    }

    @Test
    void nothingWaitsBeforeTheCommitOrAfterARollback() {
        Transaction transaction = rig.begin(false);
        Write write = strong.invalidate("k");
        transaction.beforeCommit();
        assertThatIllegalStateException().isThrownBy(write::awaitEverywhere);
        rig.transaction.remove();
        transaction.rolledBack();

        rig.step("barriers");

        assertThat(barriers()).isZero();
        assertThatIllegalStateException().isThrownBy(write::awaitEverywhere);
    }

    @Test
    void aMethodThatThrowsAfterItsCommitStillWaits() {
        Future<?> writing = inBackground(() -> strong.update("k", () -> {
            inTransaction(() -> {});
            throw new IllegalStateException("after the commit");
        }));
        assertThat(writing).isNotDone();

        reachOwnNode();
        acknowledgeOnOther();

        assertThatThrownBy(writing::get).hasRootCauseMessage("after the commit");
    }

    @Test
    void aWriteBesideAProvisionalClearIsWaitedForOnceThatIsSettled() throws Exception {
        Future<?> writing = inBackground(() -> {
            Change change = rig.node.change();
            change.expecting(() -> change.expectUnnamed("cache"));
            try (Binding method = change.bind()) {
                inTransaction(() -> strong.invalidate("k"));
            }
            change.returned(() -> change.invalidate(Invalidation.of("cache", "named")), false)
                    .join();
        });

        assertThat(rig.outbox).anyMatch(row -> row.keys() != null && row.keys().contains("named"));
        assertThat(writing).isNotDone();
        reachOwnNode();
        acknowledgeOnOther();
        writing.get();
    }

    @Test
    void anAsynchronousWriteCompletesLaterAndHoldsNoThread() {
        CompletableFuture<Write> write = strong.async().put("k", "v");

        reachOwnNode();
        assertThat(write).isNotDone();
        acknowledgeOnOther();

        assertThat(write).isCompleted();
    }

    @Test
    void anAcknowledgementOfTheRoundUnderWayOrOfAnotherLogIsNotEnough() {
        CompletableFuture<Void> wait = rig.node.whenEverywhere();
        long claimed = rig.claimed;
        reachOwnNode();

        for (Version version : List.of(new Version(rig.logId, claimed), new Version(rig.logId + 1, claimed + 9))) {
            members.acknowledge(OTHER, version);
            rig.step("barriers");
        }

        assertThat(wait).isNotDone();
    }

    @Test
    void aSilentMemberIsWaitedForUntilItsOwnBoundFromTheCommit() {
        members.add(3, Duration.ofHours(1));
        Write write = rig.cache.invalidate("k");
        rig.pass(Duration.ofSeconds(1));
        CompletableFuture<Void> wait = write.whenEverywhere();
        reachOwnNode();
        members.acknowledge(3, new Version(rig.logId, rig.claimed));

        assertEndsAfter(wait, OTHERS_BOUND.minusSeconds(1));

        assertThat(wait).isCompleted();
        assertThat(waits("bound")).isOne();
    }

    @Test
    void neitherAMemberThatHasGoneNorALaterOneIsWaitedFor() {
        CompletableFuture<Void> wait = rig.node.whenEverywhere();
        reachOwnNode();

        members.add(3, OTHERS_BOUND);
        members.leave(OTHER);
        rig.step("barriers");

        assertThat(wait).isCompleted();
    }

    @Test
    void aRowThatAFailoverLostIsWaitedOut() {
        CompletableFuture<Void> wait = rig.node.whenEverywhere();
        reachOwnNode();

        members.rows.remove(OTHER);
        rig.logId = 8;

        assertEndsAfter(wait, OTHERS_BOUND);
    }

    @Test
    void aRollFromBeforeTheNewLogIsNotBelieved() {
        members.rows.clear();
        members.otherIncarnation = true;

        assertEndsAfter(rig.node.whenEverywhere(), BOUND);
    }

    @Test
    void withoutARollItWaitsOutTheLargestKnownBoundAndThenFails() {
        var unused = rig.node.whenEverywhere();
        rig.step("barriers");
        rig.databaseDown = true;
        CompletableFuture<Void> wait = rig.node.whenEverywhere();

        assertEndsAfter(wait, OTHERS_BOUND);

        assertThatThrownBy(wait::join)
                .hasCauseInstanceOf(UnconfirmedWriteException.class)
                .hasMessageContaining("has committed");
        assertThat(waits("unconfirmed")).isOne();
    }

    @Test
    void writersShareABarrierButNotOneFromBeforeTheyAsked() {
        List<CompletableFuture<Void>> early = List.of(rig.node.whenEverywhere(), rig.node.whenEverywhere());
        rig.step("barriers");
        assertThat(barriers()).isOne();
        reachOwnNode();
        CompletableFuture<Void> late = rig.node.whenEverywhere();
        rig.step("barriers");
        assertThat(barriers()).isOne();

        acknowledgeOnOther();

        assertThat(early).allMatch(CompletableFuture::isDone);
        assertThat(late).isNotDone();
    }

    @Test
    void pastTheLimitAndAfterClosingAWaitFailsAtOnce() {
        for (int i = 0; i < Barriers.MAX_WAITING; i++) {
            var unused = rig.node.whenEverywhere();
        }
        assertThatThrownBy(rig.node::awaitEverywhere)
                .isInstanceOf(UnconfirmedWriteException.class)
                .hasMessageContaining("writes are waiting");

        Rig closed = new Rig();
        closed.node.close();
        assertThatThrownBy(closed.node::awaitEverywhere).hasMessageContaining("closed");
    }

    @Test
    void theBarriersCacheCannotBeOpened() {
        assertThatIllegalArgumentException().isThrownBy(() -> rig.open(Members.BARRIERS));
    }

    private static FutureTask<Boolean> inBackground(Runnable write) {
        return Rig.untilBlocked(() -> {
            write.run();
            return true;
        });
    }

    private void inTransaction(Runnable work) {
        rig.begin(false);
        work.run();
        rig.commit();
    }

    /** Raises a barrier for those who have asked, and lets this node acknowledge it. */
    private void reachOwnNode() {
        rig.step("barriers");
        rig.publish();
        rig.publish();
        rig.step("acknowledger");
        rig.step("barriers");
    }

    private void acknowledgeOnOther() {
        members.acknowledge(OTHER, new Version(rig.logId, rig.claimed - 1));
        rig.step("barriers");
    }

    private void assertEndsAfter(CompletableFuture<Void> wait, Duration time) {
        rig.step("barriers");
        rig.pass(time.minus(MOMENT));
        rig.step("barriers");
        assertThat(wait).isNotDone();
        rig.pass(MOMENT);
        rig.step("barriers");
        assertThat(wait).isDone();
    }

    private long barriers() {
        return rig.outbox.stream()
                .filter(row -> row.cache().equals(Members.BARRIERS))
                .count();
    }

    private long waits(String outcome) {
        return rig.meters
                .get("freshet.writes.wait")
                .tag("outcome", outcome)
                .timer()
                .count();
    }
}
