package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private static final long BOUND = 2000;
    private static final Row ROW = new Row(Row.PLAIN, 1);

    private final History history = new History(Duration.ofNanos(BOUND));

    @Test
    void acceptsAnOldRevisionUpToTheBound() {
        history.wrote(ROW, 2, 100);
        read(50, 1);
        read(100 + BOUND, 1);
        read(100 + 2 * BOUND, 2);
        assertThat(history.violations()).isEmpty();
    }

    @Test
    void rejectsAnOldRevisionPastTheBound() {
        history.wrote(ROW, 2, 100);
        read(101 + BOUND, 1);
        assertThat(history.violations()).singleElement().asString().contains("revision=1", "after it was replaced");
    }

    @Test
    void countsFromTheFirstWriteThatReplacedTheRevision() {
        history.wrote(ROW, 2, 100);
        history.wrote(ROW, 3, BOUND);
        read(101 + BOUND, 1);
        read(101 + BOUND, 2);
        assertThat(history.violations()).singleElement().asString().contains("revision=1");
    }

    @Test
    void keepsRowsApart() {
        history.wrote(new Row(Row.PLAIN, 2), 2, 100);
        read(3 * BOUND, 1);
        assertThat(history.violations()).isEmpty();
    }

    @Test
    void rejectsAFailureUnlessTheDatabaseWasDown() {
        history.databaseWasDown(100, 200);
        history.failed("before", 10, 99, "503");
        history.failed("into", 90, 110, "503");
        history.failed("out of", 190, 210, "503");
        history.failed("after", 201, 210, "503");
        assertThat(history.violations())
                .satisfiesExactly(
                        first -> assertThat(first).contains("before"),
                        second -> assertThat(second).contains("after"));
    }

    @Test
    void anOutageExcusesNoStaleRead() {
        history.wrote(ROW, 2, 100);
        history.databaseWasDown(0, 3 * BOUND);
        read(2 * BOUND, 1);
        assertThat(history.violations()).hasSize(1);
    }

    @Test
    void countsOnlyANodesOwnReadsPastTheBoundOfTheLastWrite() {
        history.wrote(ROW, 2, 100);
        history.wrote(ROW, 3, 200);
        read(200 + BOUND, 3);
        read(201 + BOUND, 3);
        assertThat(history.readsPastTheBound("node", ROW)).isOne();
        assertThat(history.readsPastTheBound("other", ROW)).isZero();
    }

    private void read(long began, long revision) {
        history.read(new History.Read("node", ROW, began, revision, "l1"));
    }
}
