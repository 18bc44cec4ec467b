package io.freshet.node;

import static io.freshet.Source.DATABASE;
import static io.freshet.Source.L1;
import static io.freshet.Source.L2;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.FreshetCache;
import io.freshet.Read;
import io.freshet.log.Clears;
import io.freshet.log.OutboxRow;
import io.freshet.log.Round;
import io.freshet.log.RoundFormat;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Another node's write is pending from its hint until its round. */
class HintsTest {
    private static final long WRITE = 41;

    private final Rig rig = new Rig();

    @BeforeEach
    void fill() {
        rig.database.put("k", "old");
        rig.read("k");
    }

    private byte[] hint(long logId, OutboxRow... rows) {
        return RoundFormat.encode(new Round(logId, 0, 0, 0, Clears.NONE, List.of(rows)));
    }

    /** Returns the write's hint. */
    private byte[] writeElsewhere(long writeId, String value) {
        OutboxRow row = new OutboxRow(writeId, "cache", List.of("k"));
        rig.database.put("k", value);
        rig.outbox.add(row);
        return hint(rig.logId, row);
    }

    @Test
    void neitherLevelServesTheOldValueAfterAHint() {
        byte[] hint = writeElsewhere(WRITE, "new");
        assertThat(rig.get("k")).isEqualTo("old");

        rig.hints.node.accept(hint);

        assertThat(rig.coldOpening().get("k")).isNull();
        assertThat(rig.read("k")).isEqualTo(new Read<>("new", DATABASE));
        assertThat(rig.count("hints")).isEqualTo(1);
    }

    @Test
    void aLoadFromBeforeTheHintIsNotKept() {
        rig.cache.get("slow", key -> {
            rig.hints.node.accept(hint(rig.logId, new OutboxRow(WRITE, "cache", List.of(key))));
            return "old";
        });

        assertThat(rig.cache.get("slow")).isNull();
    }

    @Test
    void aLoadWaitsForTheRoundSoThatOtherNodesCanUseIt() throws Exception {
        rig.hints.node.accept(writeElsewhere(WRITE, "new"));
        // The rig's clock stands still, but the wait is in real time.
        rig.pass(Duration.ofMinutes(-1));
        FutureTask<String> reader = Rig.untilBlocked(() -> rig.get("k"));
        rig.pass(Duration.ofMinutes(1));
        assertThat(reader).isNotDone();

        rig.publish();

        assertThat(reader.get()).isEqualTo("new");
        assertThat(rig.coldOpening().read("k", rig::load, null)).isEqualTo(new Read<>("new", L2));
        assertThat(rig.gauge("writes.pending")).isZero();
    }

    @Test
    void theRoundStillEvictsWhatWasRebuiltFromAPartWhoseWriteHadNoHint() {
        FreshetCache<String, String> pages = rig.open("pages");
        writeElsewhere(WRITE, "new");
        Round ofThePart = rig.publishUnseen();
        OutboxRow page = new OutboxRow(WRITE + 2, "pages", List.of("page"));
        rig.outbox.add(page);
        rig.hints.node.accept(hint(rig.logId, page));
        assertThat(pages.get("page", key -> rig.get("k"))).isEqualTo("old");

        rig.deliver(ofThePart);
        rig.publish();

        assertThat(pages.get("page", key -> rig.get("k"))).isEqualTo("new");
    }

    @Test
    void aLateOrRepeatedHintChangesNothing() {
        byte[] early = writeElsewhere(WRITE, "new");
        rig.hints.node.accept(early);
        rig.read("k");
        rig.hints.node.accept(early);
        assertThat(rig.read("k")).isEqualTo(new Read<>("new", L1));

        byte[] late = writeElsewhere(WRITE + 2, "newer");
        rig.publish();
        rig.read("k");
        rig.hints.node.accept(late);
        assertThat(rig.read("k")).isEqualTo(new Read<>("newer", L1));
    }

    @Test
    void damagedOversizedAndOtherLogsHintsAreIgnored() {
        OutboxRow row = new OutboxRow(WRITE, "cache", List.of("k"));
        byte[] damaged = hint(rig.logId, row);
        damaged[damaged.length - 1]++;

        rig.hints.node.accept(damaged);
        rig.hints.node.accept(new byte[0]);
        rig.hints.node.accept(hint(rig.logId));
        rig.hints.node.accept(hint(rig.logId + 2, row));
        rig.hints.node.accept(hint(rig.logId, row, new OutboxRow(WRITE, "x".repeat(Hinting.MAX_BYTES), null)));

        assertThat(rig.read("k")).isEqualTo(new Read<>("old", L1));
    }

    @Test
    void aHintWhoseRoundNeverComesIsForgottenAfterTheBound() {
        rig.hints.node.accept(hint(rig.logId, new OutboxRow(WRITE, "cache", null)));
        assertThat(rig.gauge("writes.pending")).isEqualTo(1);

        rig.pass(Rig.BOUND);
        rig.catchUp();

        assertThat(rig.gauge("writes.pending")).isZero();
    }

    @Test
    void hintsHoldALimitedNumberOfKeys() {
        int perHint = 1000;
        for (int write = 0; write < 2 * PendingWrites.MAX_HINTED_KEYS / perHint; write++) {
            List<String> keys =
                    IntStream.range(0, perHint).mapToObj(Integer::toString).toList();
            rig.hints.node.accept(hint(rig.logId, new OutboxRow(2L * write + 1, "cache", keys)));
        }

        assertThat(rig.count("hints") * perHint).isEqualTo(PendingWrites.MAX_HINTED_KEYS);
    }

    @Test
    void aWriteIsHintedWholeAndOnlyOnceItHasCommitted() {
        Transaction transaction = rig.begin(false);
        rig.cache.invalidate("k");
        transaction.beforeCommit();
        rig.open("derived").clear();
        assertThat(rig.hints.sent).isEmpty();

        rig.transaction.remove();
        transaction.committed();

        assertThat(rig.hints.sent)
                .singleElement()
                .satisfies(hint ->
                        assertThat(RoundFormat.decode(hint, rig.logId).rows()).isEqualTo(rig.outbox));
    }

    @Test
    void oneThatRollsBackIsInDoubtOrIsTooLargeIsNot() {
        for (Consumer<Transaction> end :
                List.<Consumer<Transaction>>of(Transaction::rolledBack, Transaction::inDoubt)) {
            Transaction transaction = rig.begin(false);
            rig.cache.invalidate("k");
            transaction.beforeCommit();
            rig.transaction.remove();
            end.accept(transaction);
        }
        rig.cache.invalidateAll(IntStream.range(0, Hinting.MAX_BYTES / 4)
                .mapToObj(Integer::toString)
                .toList());

        assertThat(rig.hints.sent).isEmpty();
    }

    @Test
    void aNodeIgnoresItsOwnHint() {
        rig.database.put("k", "new");
        rig.cache.put("k", "new");

        rig.hints.sent.forEach(rig.hints.node);

        assertThat(rig.hints.sent).hasSize(1);
        assertThat(rig.read("k")).isEqualTo(new Read<>("new", L1));
    }
}
