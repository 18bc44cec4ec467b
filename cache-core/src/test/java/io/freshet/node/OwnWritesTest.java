package io.freshet.node;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.freshet.FreshetCache;
import io.freshet.Read;
import io.freshet.Version;
import io.freshet.Write;
import io.freshet.log.OutboxRow;
import io.freshet.log.Round;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pending writes, and loads inside transactions. The log stands still unless a test moves it. */
class OwnWritesTest {

    private final Rig rig = new Rig();

    @BeforeEach
    void fill() {
        rig.database.put("k", "old");
    }

    private Write write(boolean clear) {
        rig.database.put("k", "new");
        return clear ? rig.cache.clear() : rig.cache.invalidate("k");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWriteIsSeenBeforeTheLogBringsItBack(boolean clear) {
        rig.read("k");

        write(clear);

        assertThat(rig.read("k")).isEqualTo(new Read<>("new", DATABASE));
        assertThat(rig.read("k")).isEqualTo(new Read<>("new", L1));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLoadFromBeforeTheCommitIsNeitherStoredNorShared(boolean clear) throws Exception {
        StalledLoad slow = new StalledLoad(rig, "k");
        write(clear);
        var after = Rig.untilBlocked(() -> rig.get("k"));

        slow.resume();

        assertThat(after.get()).isEqualTo("new");
        assertThat(rig.get("k")).isEqualTo("new");
    }

    @Test
    void aLoadAfterAnOwnWriteOutlastsThatWritesRound() {
        for (Runnable write : List.<Runnable>of(() -> rig.cache.invalidate("k"), rig.cache::clear)) {
            write.run();
            rig.cache.get("k", key -> "loaded before the round");
            rig.publish();
            assertThat(rig.cache.get("k")).isEqualTo("loaded before the round");

            write.run();
            rig.cache.get("k", key -> {
                rig.publish();
                return "loaded across the round";
            });
            assertThat(rig.cache.get("k")).isEqualTo("loaded across the round");
        }
    }

    @Test
    void butNotAnotherNodesWriteInTheSameRound() {
        for (List<String> keys : Arrays.asList(List.of("k"), null)) {
            rig.cache.clear();
            rig.cache.get("k", key -> "old");
            rig.outbox.add(new OutboxRow(0, "cache", keys));
            rig.publish();

            assertThat(rig.cache.get("k")).isNull();
        }
    }

    @Test
    void aLoadDuringTheCommitIsNotStored() throws Exception {
        Transaction transaction = rig.begin(false);
        rig.cache.invalidate("k");
        transaction.beforeCommit();
        assertThat(Rig.untilBlocked(() -> rig.get("k")).get()).isEqualTo("old");

        rig.database.put("k", "new");
        rig.commit();

        assertThat(rig.get("k")).isEqualTo("new");
    }

    @Test
    void whenAWriteStopsPendingByAgeTheBoundCoversIt() throws Exception {
        StalledLoad slow = new StalledLoad(rig, "k");
        write(false);
        rig.pass(Rig.BOUND);
        rig.probe();

        slow.resume();

        assertThat(rig.get("k")).isEqualTo("new");
    }

    @Test
    void anIdThatComesBackBeforeTheCommitCallReturnsLeavesNothingPending() {
        Transaction transaction = rig.begin(false);
        write(false);
        transaction.beforeCommit();
        rig.publish();
        rig.commit();

        rig.read("k");

        assertThat(rig.read("k")).isEqualTo(new Read<>("new", L1));
    }

    @Test
    void aTransactionSeesItsOwnWriteAndNobodyElseDoes() throws Exception {
        rig.read("k");
        Transaction transaction = rig.begin(false);
        Write write = rig.cache.invalidate("k");

        assertThat(rig.cache.get("k", key -> "uncommitted")).isEqualTo("uncommitted");
        assertThat(Rig.untilBlocked(() -> rig.read("k")).get()).isEqualTo(new Read<>("old", L1));
        assertThatIllegalStateException().isThrownBy(write::version);

        rig.transaction.remove();
        transaction.rolledBack();
        rig.catchUp();
        assertThat(rig.read("k")).isEqualTo(new Read<>("old", L1));
        assertThatIllegalStateException().isThrownBy(write::version);
    }

    @Test
    void aTransactionWritesEachKeyOnce() {
        rig.begin(false);
        rig.cache.invalidate("k");
        rig.cache.invalidateAll(List.of("k", "other"));
        assertThat(rig.outbox).isEmpty();

        rig.commit();

        assertThat(rig.outbox)
                .singleElement()
                .matches(row -> List.copyOf(row.keys()).equals(List.of("k", "other")));
    }

    @Test
    void aLoadInAReadWriteTransactionIsStoredOnlyOnceTheNodeIsFreshAsOfItsCommit() {
        rig.begin(false);
        rig.read("k");
        rig.commit();
        rig.probe();
        assertThat(rig.cache.get("k")).isNull();

        rig.catchUp();
        rig.probe();

        assertThat(rig.read("k")).isEqualTo(new Read<>("old", L1));
    }

    @Test
    void aStateThatNeverCommittedIsRefusedByTheTransactionsOwnInvalidation() {
        rig.begin(false);
        rig.cache.get("k", key -> "halfway");
        rig.writeElsewhere("k", "as a trigger would announce it");
        rig.commit();

        rig.catchUp();
        rig.probe();

        assertThat(rig.cache.get("k")).isNull();
    }

    @Test
    void aLoadIsNotStoredAfterARollbackToASavepoint() {
        Transaction transaction = rig.begin(false);
        rig.cache.get("k", key -> "rolled back");
        transaction.rollingBackToSavepoint();
        rig.commit();

        rig.catchUp();
        rig.probe();

        assertThat(rig.cache.get("k")).isNull();
    }

    @Test
    void aReadOnlyTransactionsLoadIsAsOldAsTheTransaction() {
        rig.begin(true);
        rig.writeElsewhere("k", "new");
        rig.publish();

        rig.cache.get("k", key -> "from the old snapshot");
        rig.cache.get("untouched", key -> "good");
        rig.commit();

        assertThat(rig.cache.get("k")).isNull();
        assertThat(rig.cache.get("untouched")).isEqualTo("good");
    }

    @Test
    void aLoadInASessionOfUnknownAgeIsNotStored() {
        rig.inSession = true;
        rig.read("k");
        rig.inSession = false;

        assertThat(rig.cache.get("k")).isNull();
    }

    @Test
    void aVersionThatCannotBeReadIsOneThatNoNodeReaches() {
        Write write = write(false);
        rig.databaseDown = true;

        assertThat(write.version().number()).isEqualTo(Version.UNREACHABLE);
    }

    @ParameterizedTest
    @CsvSource({"true, false", "false, false", "true, true", "false, true"})
    void aValueRebuiltFromAPartThatAnEarlierWriteHadOutdatedGoesWithTheRound(boolean inOneRound, boolean byPut) {
        FreshetCache<String, String> pages = rig.open("pages");
        rig.database.put("part", "old");
        assertThat(pages.get("page", key -> rig.get("part"))).isEqualTo("old");
        rig.writeElsewhere("part", "new");
        List<Round> rounds = new ArrayList<>(inOneRound ? List.of() : List.of(rig.publishUnseen()));
        pages.invalidate("page");
        rounds.add(rig.publishUnseen());

        if (byPut) {
            pages.put("page", rig.get("part"));
        }
        assertThat(pages.get("page", key -> rig.get("part"))).isEqualTo("old");
        rounds.forEach(rig::deliver);
        rig.publish();

        assertThat(pages.get("page", key -> rig.get("part"))).isEqualTo("new");
    }
}
