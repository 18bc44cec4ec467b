package io.freshet.checker;

import static io.freshet.checker.Promise.BOUNDED_STALENESS;
import static io.freshet.checker.Promise.NO_LOST_INVALIDATION;
import static io.freshet.checker.Promise.NO_RESURRECTION;
import static io.freshet.checker.Promise.ONLY_COMMITTED_DATA;
import static io.freshet.checker.Promise.READ_YOUR_WRITES;
import static io.freshet.checker.Promise.STRONG_WRITES;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each test plants a violation beside the nearest history that is correct. */
class HistoryTest {
    private static final long BOUND = 2000;
    private static final String ROW = "row";

    private final Violations violations = new Violations();
    private final History<String> history = new History<>(Duration.ofNanos(BOUND), violations);

    @Test
    void anOldRevisionIsAcceptedUpToTheBound() {
        write(100, 1);
        assertThat(read(50, 1)).isZero();
        assertThat(read(100 + BOUND, 1)).isEqualTo(BOUND);
        read(100 + 2 * BOUND, 2);
        assertBroken();

        read(101 + BOUND, 1);
        assertBroken(BOUNDED_STALENESS);
    }

    @Test
    void stalenessCountsFromTheFirstWriteThatReplacedTheRevision() {
        write(100, 1);
        write(BOUND, 2);
        read(101 + BOUND, 2);
        assertBroken();

        read(101 + BOUND, 1);
        assertBroken(BOUNDED_STALENESS);
    }

    @Test
    void eachRowOfABatchIsJudgedByItsOwnWrites() {
        write(100, 1);
        history.read(new Read<>("reader", 3 * BOUND, 3 * BOUND, null, Map.of("other", 1L, ROW, 2L)));
        assertBroken();

        history.read(new Read<>("reader", 3 * BOUND, 3 * BOUND, null, Map.of("other", 1L, ROW, 1L)));
        assertBroken(BOUNDED_STALENESS);
    }

    @Test
    void theWritersNodeMustShowTheWriteAtOnce() {
        write(100, 1);
        read("writer", 99, null, 1);
        assertBroken();

        read("writer", 101, null, 1);
        assertBroken(READ_YOUR_WRITES);
    }

    @Test
    void aNodeThatIsGivenTheVersionMustShowTheWrite() {
        write(100, 1);
        write(200, 2);
        read("reader", 201, "log-100", 2);
        assertBroken();

        read("reader", 201, "log-200", 2);
        assertBroken(READ_YOUR_WRITES);
    }

    @Test
    void everyNodeMustShowAStrongWrite() {
        history.committed(ROW, history.beginWrite(ROW), new Receipt(100, 1, "writer", "log-100", true));
        read(99, 1);
        assertBroken();

        read(101, 1);
        assertBroken(STRONG_WRITES);
    }

    @Test
    void aNodeThatHasAppliedAWriteMustNotGoBack() {
        write(100, 1);
        history.applied("reader", "log-99", 110);
        read(111, 1);
        history.applied("reader", "new-500", 120);
        read(121, 1);
        history.applied("reader", "log-100", 130);
        read(129, 1);
        read("another", 131, null, 1);
        assertBroken();

        read(131, 1);
        assertBroken(NO_RESURRECTION);
    }

    @Test
    void aRolledBackWriteReplacesNothingAndMustNotShow() {
        history.rolledBack(ROW, history.beginWrite(ROW));
        read(3 * BOUND, 1);
        assertBroken();

        read(3 * BOUND, 2);
        assertBroken(ONLY_COMMITTED_DATA);
    }

    @Test
    void aWriteThatWasShownMustNotRollBack() {
        long revision = history.beginWrite(ROW);
        read(100, revision);
        assertBroken();

        history.rolledBack(ROW, revision);
        assertBroken(ONLY_COMMITTED_DATA);
    }

    @Test
    void aRevisionThatNobodyWroteMustNotShow() {
        read(100, 2);
        assertBroken(ONLY_COMMITTED_DATA);
        read(100, -1);
        assertBroken(ONLY_COMMITTED_DATA);
    }

    @Test
    void anUnknownOutcomeAllowsEitherRevisionUntilTheNewOneShows() {
        history.beginWrite(ROW);
        read(5 * BOUND, 1);
        read(6 * BOUND, 2);
        read(7 * BOUND, 1);
        assertBroken();

        read(7 * BOUND + 1, 1);
        assertBroken(BOUNDED_STALENESS);
    }

    @Test
    void theNextWriteSettlesAnUnknownOutcome() {
        read(50, history.beginWrite(ROW));
        write(100, 2);
        assertBroken();

        read(150, history.beginWrite(ROW));
        write(200, 3);
        assertBroken(ONLY_COMMITTED_DATA);
    }

    @Test
    void theDatabaseSettlesAnUnknownOutcome() {
        history.stored(Map.of(ROW, history.beginWrite(ROW)), 100);
        read(101 + BOUND, 1);
        assertBroken(BOUNDED_STALENESS);

        long unknown = history.beginWrite(ROW);
        history.stored(Map.of(ROW, 2L), 3 * BOUND);
        read(4 * BOUND, unknown);
        assertBroken();

        history.stored(Map.of(ROW, 2L), 5 * BOUND);
        assertBroken(ONLY_COMMITTED_DATA);
    }

    @Test
    void theDatabaseMustAgreeWithWhatWritersWereTold() {
        write(100, 1);
        history.stored(Map.of(ROW, 1L), 200);
        assertBroken(ONLY_COMMITTED_DATA);

        long refused = history.beginWrite(ROW);
        history.rolledBack(ROW, refused);
        history.stored(Map.of(ROW, refused), 300);
        assertBroken(ONLY_COMMITTED_DATA);
    }

    @Test
    void aRestoreReplacesTheRevisionsThatItLoses() {
        write(100, 1);
        history.beginRestore(Map.of(ROW, 1L));
        read(BOUND, 1);
        history.stored(Map.of(ROW, 1L), 5 * BOUND);
        read(6 * BOUND, 2);
        read("writer", 9 * BOUND, "log-100", 1);
        assertBroken();

        read(6 * BOUND + 1, 2);
        assertBroken(BOUNDED_STALENESS);
    }

    @Test
    void aRestoredRevisionIsReplacedLikeAnyOther() {
        read(50, history.beginWrite(ROW));
        history.beginRestore(Map.of(ROW, 1L));
        history.stored(Map.of(ROW, 1L), 100);
        write(200, 1);
        read(200 + BOUND, 1);
        assertBroken();

        read(201 + BOUND, 1);
        assertBroken(BOUNDED_STALENESS);
    }

    @Test
    void aSettledNodeMustServeWhatIsStored() {
        history.settled("reader", Map.of(ROW, 2L), Map.of(ROW, 2L));
        assertBroken();

        history.settled("reader", Map.of(ROW, 1L), Map.of(ROW, 2L));
        assertBroken(NO_LOST_INVALIDATION);
    }

    @Test
    void oldWritesAreForgottenAndStillCountAsReplaced() {
        long second = Duration.ofSeconds(1).toNanos();
        for (long i = 1; i <= 10_000; i++) {
            write(i * second, i);
        }
        assertThat(history.rememberedWrites()).isLessThan((int) History.MEMORY.toSeconds() + 5);
        assertBroken();

        read(10_000 * second, 1);
        assertBroken(BOUNDED_STALENESS);
    }

    @Test
    void onlyANodesOwnReadsPastTheBoundOfTheLastWriteCountAsSuch() {
        read(3 * BOUND, 1);
        assertThat(history.readsPastTheBound("reader", ROW)).isZero();
        write(4 * BOUND, 1);
        read(6 * BOUND, 2);
        write(7 * BOUND, 2);
        read(8 * BOUND, 3);
        read(8 * BOUND + 1, 3);

        assertThat(history.readsPastTheBound("reader", ROW)).isOne();
        assertThat(history.readsPastTheBound("other", ROW)).isZero();
    }

    private void write(long at, long replaced) {
        history.committed(ROW, history.beginWrite(ROW), new Receipt(at, replaced, "writer", "log-" + at, false));
    }

    private long read(long at, long revision) {
        return read("reader", at, null, revision);
    }

    private long read(String node, long at, String minVersion, long revision) {
        return history.read(new Read<>(node, at, at, minVersion, Map.of(ROW, revision)));
    }

    private void assertBroken(Promise... promises) {
        assertThat(violations.take()).extracting(Violations.Broken::promise).containsExactly(promises);
    }
}
