package io.freshet.cluster;

import static io.freshet.cluster.Cluster.execute;
import static io.freshet.cluster.HandPublisher.BOUND;
import static io.freshet.cluster.HandPublisher.MAX_BYTES;
import static io.freshet.cluster.HandPublisher.clear;
import static io.freshet.cluster.HandPublisher.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.FreshetException;
import io.freshet.Keys;
import io.freshet.Version;
import io.freshet.database.LogDatabase;
import io.freshet.feed.CaptureState;
import io.freshet.log.CacheNames;
import io.freshet.log.Clears;
import io.freshet.log.Namespace;
import io.freshet.log.OutboxRow;
import io.freshet.outbox.Backlog;
import io.freshet.outbox.Claims;
import io.freshet.outbox.Claims.Claim;
import io.freshet.outbox.Claims.Waiting;
import io.freshet.outbox.CounterRow.Counter;
import io.freshet.outbox.Members.Reading;
import io.freshet.outbox.Members.Standing;
import io.freshet.outbox.Outbox;
import io.freshet.outbox.Roll;
import io.freshet.setup.LogDatabases;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What the protocol and the documentation expect of every database. */
@ParameterizedClass
@EnumSource
class DatabaseContractTest {

    private final Cluster cluster;
    private final LogDatabase database;
    private final Outbox outbox;
    private final HandPublisher publisher;
    private final Claims claims;

    DatabaseContractTest(Dialect dialect) {
        cluster = new Cluster(dialect);
        database = cluster.install();
        outbox = database.outbox();
        publisher = new HandPublisher(database);
        claims = publisher.claims;
    }

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @Test
    void rowsComeBackExactlyAndOnce() {
        List<OutboxRow> rows = List.of(
                new OutboxRow(Long.MIN_VALUE, "é😀'\\", List.of("a\\,b", " ", "😀?'\"")),
                row("empty", ""),
                row("long", "😀".repeat(64), "k".repeat(100_000)),
                row("short", "😀".repeat(64)),
                new OutboxRow(7, "c".repeat(128), null, true),
                clear("cleared"));

        outbox.append(rows);

        assertThat(publisher.round()).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(publisher.round()).isEmpty();
        publisher.clean();
        assertThat(cluster.outboxIsEmpty()).isTrue();
    }

    @Test
    void rowsCommitTogetherOrNotAtAll() throws SQLException {
        Connection undone = cluster.begin();
        outbox.append(undone, List.of(row("items", "undone")));
        undone.rollback();

        assertThatThrownBy(() -> outbox.append(List.of(row("items", "1"), row("c".repeat(129), "2"))))
                .isInstanceOf(FreshetException.class);

        assertThat(publisher.round()).isEmpty();
    }

    @Test
    void anOpenTransactionHoldsUpNoRoundAndThenComesWhole() throws SQLException {
        Connection open = cluster.begin();
        outbox.append(open, List.of(row("items", "first")));
        // So many that a planner would rather scan the table than look each up.
        List<OutboxRow> others = Collections.nCopies(300, row("items", "other"));
        outbox.append(others);
        outbox.append(open, List.of(row("items", "last")));

        assertThat(publisher.round()).isEqualTo(others);
        publisher.clean();
        assertThat(cluster.outboxIsEmpty()).isTrue();

        open.commit();
        assertThat(publisher.round()).containsExactlyInAnyOrder(row("items", "first"), row("items", "last"));
    }

    @Test
    void aBacklogGivesEachUnpublishedRowOnceHoweverLateItCommits() throws SQLException {
        outbox.append(List.of(row("items", "published")));
        publisher.round();
        Connection open = cluster.begin();
        outbox.append(open, List.of(row("items", "late")));
        List<OutboxRow> others = new ArrayList<>(Collections.nCopies(300, row("items", "other")));
        others.addAll(List.of(row("long", "k".repeat(1000)), new OutboxRow(7, "items", null, true)));
        outbox.append(others);

        Backlog.Look first = outbox.backlog(1).look(MAX_BYTES);
        assertThat(first.rows()).containsExactlyInAnyOrderElementsOf(others);
        Backlog.Look second = first.rest().look(MAX_BYTES);
        assertThat(second.rows()).isEmpty();
        open.commit();
        outbox.append(List.of(clear("items")));
        Backlog.Look third = second.rest().look(MAX_BYTES);
        assertThat(third.rows()).containsExactlyInAnyOrder(row("items", "late"), clear("items"));
        assertThat(third.rest().look(MAX_BYTES).rows()).isEmpty();
    }

    @Test
    void aBacklogStepsOverRowsThatExceedItsLimit() {
        outbox.append(List.of(row("big", "k".repeat(MAX_BYTES))));
        Backlog.Look first = outbox.backlog(1).look(MAX_BYTES);
        outbox.append(List.of(row("items", "1")));

        assertThat(first.rows()).isNull();
        assertThat(first.rest().look(MAX_BYTES).rows()).containsExactly(row("items", "1"));
    }

    @Test
    void aBacklogBeginsNoLaterThanAnOpenTransactionThatRoundsHavePassed() throws SQLException {
        Connection open = cluster.begin();
        outbox.append(open, List.of(row("items", "late")));
        outbox.append(Collections.nCopies(300, row("items", "other")));
        publisher.round();
        publisher.clean();
        publisher.round();
        open.commit();

        assertThat(outbox.backlog(1).look(MAX_BYTES).rows()).containsExactly(row("items", "late"));
    }

    @Test
    void theLastRoundsStayOnlyUntilTheNextIsPublished() {
        Claim first = publisher.claim;
        publisher.claim =
                claims.advance(first, claims.readOutbox(first, Set.of(), MAX_BYTES), Clears.NONE, Set.of("open"));
        claims.leaveLastRounds(new Version(1, 1), List.of(new byte[] {1, 2}, new byte[] {3}));
        HandPublisher successor = new HandPublisher(database);

        assertThat(outbox.readLogEnd(1)).isEqualTo(new Outbox.LogEnd(new Counter(1, 3, 1), Set.of("open"), List.of()));
        assertThat(outbox.readLogEnd(0).lastRounds()).containsExactly(new byte[] {1, 2}, new byte[] {3});
        successor.round();
        claims.leaveLastRounds(new Version(1, 1), List.of(new byte[] {4}));
        assertThat(outbox.readLogEnd(0).lastRounds()).isEmpty();
    }

    @Test
    void damagedClearsGiveNoEndToRideOn() {
        assertThat(outbox.readLogEnd(0)).isNotNull();
        cluster.sql("UPDATE " + cluster.dialect.own("counter") + " SET clears = 'damaged'");

        assertThat(outbox.readLogEnd(0)).isNull();
    }

    @Test
    void aRetiredLogIsNotResumed() {
        claims.retire(1);

        assertThat(claims.resume()).isFalse();
        assertThat(outbox.readLogEnd(0)).isNull();
    }

    @Test
    void onlyTheVeryCacheThatOverflowsIsLeftOut() {
        outbox.append(List.of(row("big", "k".repeat(MAX_BYTES)), row("big ", "1"), row("BIG", "2")));

        assertThat(publisher.round()).containsExactlyInAnyOrder(clear("big"), row("big ", "1"), row("BIG", "2"));
        assertThat(publisher.round()).isEmpty();
    }

    @Test
    void namespacesThatDifferInCaseShareNothing() {
        LogDatabase lower = LogDatabases.open(database.pool(), new Namespace("shop"));
        HandPublisher upper = new HandPublisher(LogDatabases.open(database.pool(), new Namespace("SHOP")));

        lower.outbox().append(List.of(row("items", "1")));

        assertThat(upper.round()).isEmpty();
        assertThat(lower.outbox().read()).isNull();
    }

    @Test
    void aSuccessorInheritsWhatWasRecordedAndItsPredecessorCanDoNothing() {
        Claim first = publisher.claim;
        Clears clears = Clears.NONE.with(List.of("items"), 1);
        Claim second = claims.advance(first, claims.readOutbox(first, Set.of(), MAX_BYTES), clears, Set.of("open"));
        outbox.append(List.of(row("items", "1")));
        Waiting unrecorded = claims.readOutbox(second, Set.of(), MAX_BYTES);
        Counter seen = outbox.read();
        assertThat(seen).isEqualTo(new Counter(1, 2, 1));

        HandPublisher successor = new HandPublisher(database);

        assertThat(successor.claim).isEqualTo(new Claim(1, 3, 1, clears, Set.of("open")));
        assertThat(claims.takeOver(seen)).isNull();
        assertThat(claims.readOutbox(second, Set.of(), MAX_BYTES)).isNull();
        assertThat(claims.advance(second, unrecorded, clears, Set.of())).isNull();
        publisher.clean();
        assertThat(successor.round()).containsExactly(row("items", "1"));
    }

    @Test
    void damagedClearsCountAsAClearOfEveryCacheOnce() {
        cluster.sql("UPDATE %s SET clears = 'garbage' WHERE namespace = '%s'"
                .formatted(cluster.dialect.own("counter"), cluster.namespace.name()));

        HandPublisher successor = new HandPublisher(database);
        Clears all = Clears.ofAll(successor.claim.version());
        assertThat(successor.claim.clears()).isEqualTo(all);

        successor.round();
        assertThat(new HandPublisher(database).claim.clears()).isEqualTo(all);
    }

    @Test
    void aNewLogGetsAMemberThatStandsForLostJoins() {
        assertThat(claims.readRoll().members()).isEmpty();
        outbox.join(77, Duration.ofSeconds(9));

        claims.retire(1);
        assertThat(outbox.read()).isNull();
        claims.renew(3, BOUND);
        claims.renew(5, BOUND);

        Roll roll = claims.readRoll();
        assertThat(roll.counter()).isEqualTo(new Counter(3, 0, 0));
        assertThat(roll.members()).containsOnlyKeys(77L, 3L);
        assertThat(roll.members().get(3L).maxStaleness()).hasSeconds(9);
    }

    @Test
    void aMemberThatHasAnsweredIsNotRemovedForTheOldSuspicion() {
        outbox.join(77, BOUND);
        claims.suspectAll(1);
        assertThat(outbox.probe(77).standing()).isEqualTo(Standing.SUSPECT);
        assertThat(outbox.answer(77)).isTrue();
        assertThat(outbox.probe(77)).isEqualTo(new Reading(new Counter(1, 1, 0), Standing.MEMBER));
        claims.suspectAll(3);
        claims.suspectAll(5);

        claims.remove(77, 1);
        assertThat(outbox.readRoll().members()).hasSize(1);

        claims.remove(77, 3);
        assertThat(outbox.answer(77)).isFalse();
        assertThat(outbox.probe(77).standing()).isEqualTo(Standing.MISSING);
    }

    @Test
    void aBarrierAsksForTheNextVersionAndSeesWhatMembersAcknowledged() {
        outbox.join(77, BOUND);
        outbox.join(78, BOUND);
        outbox.acknowledge(77, new Version(1, 9));
        outbox.leave(78);

        Roll roll = outbox.raiseBarrier();

        assertThat(roll.members().values()).containsExactly(new Roll.Member(BOUND, new Version(1, 9), 0));
        assertThat(publisher.round()).containsExactly(row(CacheNames.BARRIERS, "2"));
    }

    @Test
    void captureStateIsReplacedOnlyByWhoeverReadItLast() {
        CaptureState state = database.captureState();

        assertThat(state.replace("offsets", 0, "😀")).isTrue();
        assertThat(state.replace("offsets", 0, "late")).isFalse();
        assertThat(state.replace("offsets", 1, "😀")).isTrue();
        assertThat(state.replace("offsets", 1, "late")).isFalse();

        assertThat(state.read("offsets")).isEqualTo(new CaptureState.Stored(2, "😀"));
    }

    @Test
    void theDocumentedCallsSpellKeysAsTheApplicationDoes() throws SQLException {
        Connection writer = cluster.begin();
        List<OutboxRow> expected = new ArrayList<>();
        for (String part :
                Arrays.asList("42", "", " a ", "a,b\\n\n\"'", "é😀", "null", "[1]", null, "é".repeat(2048))) {
            call(writer, "invalidate", "items", part);
            expected.add(row("items", Keys.join(Collections.singletonList(part))));
        }
        call(writer, "invalidate", "long", ",".repeat(2049));
        call(writer, "invalidate_tag", "a,b");
        call(writer, "clear", "all");
        String parts = "'" + cluster.namespace.name() + "', 'pairs', ";
        execute(
                writer,
                cluster.dialect == Dialect.POSTGRES
                        ? cluster.dialect.call("invalidate", parts + "'7', NULL, 'a,b'")
                        : cluster.dialect.call("invalidate_parts", parts + "JSON_ARRAY(7, NULL, 'a,b')"));
        expected.addAll(
                List.of(clear("long"), row(CacheNames.TAGS, "a\\,b"), clear("all"), row("pairs", "7,\\N,a\\,b")));
        assertThat(publisher.round()).isEmpty();

        writer.commit();

        assertThat(publisher.round()).containsExactlyInAnyOrderElementsOf(expected);
    }

    private void call(Connection connection, String routine, String... arguments) throws SQLException {
        try (PreparedStatement call =
                connection.prepareStatement(cluster.dialect.call(routine, "?" + ", ?".repeat(arguments.length)))) {
            call.setString(1, cluster.namespace.name());
            for (int i = 0; i < arguments.length; i++) {
                call.setString(i + 2, arguments[i]);
            }
            call.execute();
        }
    }
}
