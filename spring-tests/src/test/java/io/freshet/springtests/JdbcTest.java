package io.freshet.springtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import io.freshet.testing.Await;
import io.freshet.testing.Redis;
import io.freshet.testing.Servers;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;

/** The races with plain JDBC, and each way in which a method and its transactions can nest. */
class JdbcTest extends RacesContract {

    @Override
    App start(Map<String, Object> settings) {
        return new App(App.Layer.JDBC, WebApplicationType.NONE, settings, App.Caching.class);
    }

    @ParameterizedTest
    @EnumSource
    void anEvictionCommitsWithItsWriteAndSparesOtherEntries(Writing writing) throws Exception {
        a.name(id);

        writing.call(a, id, () -> commitRename(a));

        if (writing.needsResult() && !writing.isTransactional()) {
            assertThat(database.announcedWith(id)).singleElement().matches(Database.Announced::provisional);
        } else {
            assertEvictionCommittedWithTheWrite();
        }
        assertThat(database.announced()).hasSize(writing.isTransactional() ? 1 : 2);
        assertRenamed();
        b.awaitProof();
        assertNeighbourStillCached();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "PUT.*")
    void aPutReachesBothNodesWithoutALoad(Writing writing) throws Exception {
        writing.call(a, id, () -> commitRename(a));

        assertThat(a.cached("items", id)).contains(new Item(id, "new"));
        Await.until("B has the value", () -> b.cached("items", id).equals(Optional.of(new Item(id, "new"))));
    }

    @ParameterizedTest
    @EnumSource
    void aCheckedExceptionCommitsTheEvictionWithTheWrite(Writing writing) {
        IOException thrown = new IOException();

        assertThatThrownBy(() -> writing.call(a, id, () -> {
                    commitRename(a);
                    throw thrown;
                }))
                .isSameAs(thrown);

        assertThat(database.announcedWith(id)).hasSize(1);
        assertRenamed();
    }

    @ParameterizedTest
    @EnumSource
    void anExceptionThatRollsBackAnnouncesNothing(Writing writing) {
        assertThatThrownBy(() -> writing.call(
                        a,
                        id,
                        () -> a.transaction().execute(status -> {
                            a.rows.rename(id, "new");
                            throw new IllegalStateException("refused");
                        })))
                .hasMessage("refused");

        assertUntouched();
    }

    @ParameterizedTest
    @EnumSource
    void aBodyThatCommitsApartIsEvictedAlthoughAllAroundItRollsBack(Writing writing) {
        a.transaction().executeWithoutResult(outer -> {
            try {
                writing.call(
                        a, id, () -> a.transaction(PROPAGATION_REQUIRES_NEW).execute(inner -> commitRename(a)));
            } catch (Exception e) {
                throw new AssertionError(e);
            }
            outer.setRollbackOnly();
        });

        assertThat(database.announcedWith(id)).hasSize(1);
        assertRenamed();
        assertNeighbourStillCached();
    }

    @Test
    void aWriteAfterTheLastTransactionOfTheBodyIsEvictedToo() throws Exception {
        a.items.evict(id, () -> {
            a.transaction().execute(status -> a.rows.rename(id, "between"));
            assertEverywhere("between");
            return a.rows.rename(id, "new");
        });

        assertRenamed();
    }

    @Test
    void anEvictionBeforeTheInvocationAlsoCommitsWithTheWrite() {
        a.items.evictFirst(id, () -> {
            assertEverywhere("old");
            assertThat(a.items.loads(id)).isEqualTo(1);
            return a.rows.rename(id, "new");
        });

        assertEvictionCommittedWithTheWrite();
        assertRenamed();
    }

    @Test
    void aSavepointRollbackSharesNothingAndLosesNoEarlierWrite() {
        a.transaction().executeWithoutResult(outer -> {
            a.items.rename(id, "new");
            a.transaction(PROPAGATION_NESTED).executeWithoutResult(savepoint -> {
                a.items.save(id, "undone");
                a.items.save(neighbour, "undone");
                savepoint.setRollbackOnly();
            });
            assertThat(a.items.find(neighbour).name()).isEqualTo("old");
        });

        assertRenamed();
        assertThat(List.of(a.name(neighbour), b.name(neighbour))).containsOnly("old");
    }

    @ParameterizedTest
    @EnumSource(names = {"EVICT", "PUT_RESULT"})
    void aNodeThatDiesBetweenItsCommitAndTheMethodsEndLeavesNobodyStale(Writing writing) {
        try (Gate death = new Gate()) {
            try (App doomed = start(settingsWithoutPublisher())) {
                var unused = writing.start(doomed, id, () -> {
                    commitRename(doomed);
                    death.pass();
                    throw new IllegalStateException("dead");
                });
                death.awaitArrival();
                b.awaitProof();
                assertThat(b.name(id)).isEqualTo("new");
            }
        }
    }

    @Test
    void aRedisThatMissedTheWriteAndReturnsWithTheOldEntryIsNotBelieved() {
        Redis redis = Servers.shared().redis();
        Await.until("the old entry is in Redis", () -> a.cached("items", id).isPresent());
        redis.snapshot();
        redis.kill();
        try {
            a.items.rename(id, "new");
            catchUp();
        } finally {
            redis.start();
        }

        AtomicLong spare = new AtomicLong(Database.SPARE_IDS);
        Await.until("both nodes use the restored Redis", () -> {
            b.name(spare.incrementAndGet());
            boolean restored = a.cached("items", spare.get()).isPresent();
            assertThat(a.cached("items", id)).isEmpty();
            return restored;
        });
        assertEverywhere("new");
    }
}
