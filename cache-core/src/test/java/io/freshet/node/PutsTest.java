package io.freshet.node;

import static io.freshet.Source.L1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Read;
import io.freshet.log.OutboxRow;
import io.freshet.log.Round;
import io.freshet.shared.Entry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PutsTest {
    private final Rig rig = new Rig();
    private final FreshetCache<String, String> cache = rig.cache;

    @Test
    void aPutIsServedAtOnceAndReachesRedisWithItsRound() {
        cache.put("k", "put");

        assertThat(cache.get("k")).isEqualTo("put");
        assertThat(rig.outbox).extracting(OutboxRow::keys).containsExactly(List.of("k"));
        assertThat(rig.redis.entries).isEmpty();

        rig.publish();

        assertThat(rig.read("k")).isEqualTo(new Read<>("put", L1));
        assertThat(rig.redis.entries.values()).extracting(Entry::asOf).containsExactly(rig.claimed - 1);
    }

    @Test
    void aPutWhoseRoundComesBeforeItsCommitReturnsIsKept() {
        Transaction transaction = rig.begin(false);
        cache.put("k", "put");
        transaction.beforeCommit();
        rig.transaction.remove();
        rig.publish();
        assertThat(cache.get("k")).isNull();

        transaction.committed();

        assertThat(cache.get("k")).isEqualTo("put");
        assertThat(rig.redis.entries).hasSize(1);
    }

    /** The earlier write's round arrives before the put begins, while it runs, with its own round, or just before that. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void thisNodesEarlierWritesDoNotCostAPutItsValue(int arrival) {
        for (Runnable earlier :
                List.<Runnable>of(() -> cache.put("k", "first"), () -> cache.invalidate("k"), cache::clear)) {
            earlier.run();
            Round itsRound = arrival == 2 ? null : rig.publishUnseen();
            Runnable deliver = () -> rig.deliver(itsRound);
            runIf(arrival == 0, deliver);
            rig.begin(false);
            runIf(arrival == 1, deliver);
            cache.put("k", "second");
            rig.commit();
            runIf(arrival == 3, deliver);

            assertThat(cache.get("k")).isEqualTo("second");
            rig.publish();
            assertThat(cache.get("k")).isEqualTo("second");
        }
    }

    private static void runIf(boolean condition, Runnable step) {
        if (condition) {
            step.run();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "applied before the put",
                "in its round",
                "a clear in its round",
                "a gap",
                "on this node",
                "on this node, applied"
            })
    void aPutThatAnotherWriteOvertookIsDropped(String other) {
        cache.update("k", () -> {
            switch (other) {
                case "applied before the put" -> {
                    rig.writeElsewhere("k", "x2");
                    rig.publish();
                }
                case "in its round" -> rig.writeElsewhere("k", "x2");
                case "a clear in its round" -> rig.outbox.add(new OutboxRow(0, "cache", null));
                case "a gap" -> {
                    rig.writeElsewhere("k", "x2");
                    rig.publishUnseen();
                    rig.publish();
                }
                default -> {
                    CompletableFuture.runAsync(() -> cache.put("k", "x2")).join();
                    runIf(other.endsWith("applied"), rig::publish);
                }
            }
            return "x1";
        });
        rig.publish();

        assertThat(cache.get("k")).isNull();
    }

    @Test
    void aLaterWriteEndsAPutThatWaitsForItsRound() {
        cache.put("k", "put");
        cache.invalidate("k");
        assertThat(cache.get("k")).isNull();

        cache.put("k", "put");
        cache.clear();
        rig.publish();
        assertThat(cache.get("k")).isNull();
    }

    @Test
    void aPutOnACutOffNodeLapsesWithTheBound() {
        cache.put("k", "put");
        rig.pass(Rig.BOUND);

        assertThat(cache.get("k")).isNull();
    }

    @Test
    void aWriteInDoubtMayCommitAfterALaterPut() {
        Transaction doubtful = rig.begin(false);
        cache.invalidate("k");
        doubtful.beforeCommit();
        rig.transaction.remove();
        doubtful.inDoubt();

        cache.put("k", "put");
        rig.publish();

        assertThat(cache.get("k")).isNull();
    }

    @Test
    void aTransactionAloneSeesItsPutUntilItCommits() {
        Transaction transaction = rig.begin(false);
        cache.put("k", "uncommitted");

        assertThat(cache.get("k")).isEqualTo("uncommitted");
        assertThat(CompletableFuture.supplyAsync(() -> cache.get("k")).join()).isNull();

        rig.transaction.remove();
        transaction.rolledBack();
        rig.publish();
        assertThat(cache.get("k")).isNull();
    }

    @Test
    void withinATransactionTheLastWriteCounts() {
        rig.begin(false);
        cache.put("evicted", "put");
        cache.invalidate("evicted");
        cache.invalidate("kept");
        cache.put("kept", "first");
        cache.put("kept", "second");
        rig.commit();
        rig.publish();

        assertThat(cache.get("evicted")).isNull();
        assertThat(cache.get("kept")).isEqualTo("second");
    }

    @Test
    void aRollbackToASavepointDropsThePuts() {
        Transaction transaction = rig.begin(false);
        cache.put("k", "undone");
        transaction.rollingBackToSavepoint();
        rig.commit();

        assertThat(cache.get("k")).isNull();
    }

    @Test
    void aValueThatChangesBetweenItsPutAndTheCommitIsDropped() {
        FreshetCache<String, StringBuilder> builders = rig.node.cache(
                "builders",
                KeyCodec.of(String.class),
                Codec.of(
                        "builder",
                        text -> text.toString().getBytes(UTF_8),
                        bytes -> new StringBuilder(new String(bytes, UTF_8))));
        StringBuilder changed = new StringBuilder("put");
        rig.begin(false);
        builders.put("changed", changed);
        builders.put("unchanged", new StringBuilder("put"));
        changed.append(" and changed");
        rig.commit();

        assertThat(builders.get("changed")).isNull();
        assertThat(builders.get("unchanged")).hasToString("put");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPutAfterAMissCountsFromTheMiss(boolean onAnotherThread) {
        assertThat(cache.get("k")).isNull();
        rig.writeElsewhere("k", "new");
        rig.publish();

        if (onAnotherThread) {
            CompletableFuture.runAsync(() -> cache.put("k", "old")).join();
        } else {
            cache.put("k", "old");
        }

        assertThat(cache.get("k")).isNull();
        cache.put("k", "new");
        assertThat(cache.get("k")).isEqualTo("new");
    }

    @Test
    void aCachedNullCountsAsAMissSinceItsReaderCannotTellThemApart() {
        cache.get("absent", key -> null);
        assertThat(cache.get("absent")).isNull();
        rig.writeElsewhere("absent", "new");
        rig.publish();
        cache.put("absent", "read before that write");

        assertThat(rig.get("absent")).isEqualTo("new");
    }

    @Test
    void aMissThatWasHandedToAnotherThreadOutlastsAWritersPut() {
        cache.get("k");

        for (String value : List.of("the writer's", "the reader's, which is old")) {
            CompletableFuture.runAsync(() -> cache.put("k", value), job -> new Thread(job).start())
                    .join();
        }

        assertThat(cache.get("k")).isNull();
    }

    @Test
    void aPutAfterAMissOfUnknownAgeIsNotKept() {
        rig.inSession = true;
        cache.get("k");

        cache.put("k", "what the session read at some time");

        assertThat(cache.get("k")).isNull();
    }

    @Test
    void aQuickAnswerToALateMissDoesNotFreeASlowOne() {
        cache.async().get("k").join();
        rig.writeElsewhere("k", "new");
        rig.publish();
        cache.async().get("k").join();

        cache.put("k", "new");
        cache.put("k", "old");

        assertThat(cache.get("k")).isNotEqualTo("old");
    }

    @Test
    void aWritersPutOnThisNodeDoesNotFreeAReaderWhoMissedBefore() {
        for (Runnable miss : List.<Runnable>of(
                () -> cache.get("k"), () -> cache.async().get("k").join())) {
            cache.invalidate("k");
            miss.run();
            CompletableFuture.runAsync(() -> cache.put("k", "new")).join();

            cache.put("k", "old");

            assertThat(cache.read("k", key -> "new", null).value()).isEqualTo("new");
        }
    }

    @Test
    void aReaderWhoPolledUntilItFoundTheKeyHoldsNoLaterPutBack() {
        cache.get("k");
        rig.writeElsewhere("k", "theirs");
        rig.publish();
        rig.coldOpening().get("k", rig::load);
        assertThat(cache.get("k")).isEqualTo("theirs");

        CompletableFuture.runAsync(() -> cache.put("k", "put")).join();

        assertThat(cache.get("k")).isEqualTo("put");
    }

    @Test
    void aMissAndItsPutInAReadOnlyTransactionFillTheCacheWithOneRow() {
        rig.begin(true);
        cache.get("k");
        cache.put("k", "put");
        rig.commit();

        assertThat(cache.get("k")).isEqualTo("put");
        assertThat(rig.outbox).hasSize(1);
    }

    @Test
    void aSessionsOwnOrderHolds() {
        try (Binding request = rig.node.visit(null, write -> {}).bind()) {
            rig.inSession = true;
            cache.put("k", "first");
            cache.clear();
            cache.put("k", "second");

            assertThat(cache.get("k")).isEqualTo("second");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUpdateKeepsNoValueOnceSomethingInItWasRolledBack(boolean toASavepoint) {
        cache.update("k", () -> {
            Transaction inner = rig.begin(false);
            if (toASavepoint) {
                inner.rollingBackToSavepoint();
                rig.commit();
            } else {
                rig.transaction.remove();
                inner.rolledBack();
            }
            return "never committed";
        });

        assertThat(cache.get("k")).isNull();
    }

    @Test
    void anUpdateJoinsEachTransactionInItAndKeepsItsValue() {
        cache.update("k", () -> {
            rig.begin(false);
            rig.commit();
            assertThat(rig.outbox).extracting(OutboxRow::keys).containsExactly(List.of("k"));
            rig.publish();
            return "updated";
        });
        rig.publish();

        assertThat(rig.read("k")).isEqualTo(new Read<>("updated", L1));
    }

    @Test
    void anUpdateThatThrowsStillJoinsTheEnclosingTransaction() {
        IllegalStateException failure = new IllegalStateException();
        rig.begin(false);

        assertThatThrownBy(() -> cache.update("k", () -> {
                    throw failure;
                }))
                .isSameAs(failure);
        rig.commit();

        assertThat(rig.outbox).extracting(OutboxRow::keys).containsExactly(List.of("k"));
    }

    @Test
    void aMethodsPutSurvivesOtherKeysWritesBetweenItsTwoCommits() {
        rig.cache.update("mine", () -> {
            rig.begin(false);
            rig.database.put("mine", "new");
            rig.commit();
            return "new";
        });
        rig.writeElsewhere("other", "any");
        rig.publish();

        assertThat(rig.cache.get("mine")).isEqualTo("new");
    }
}
