package io.freshet.springtests;

import static io.freshet.springtests.Threads.elsewhere;
import static io.freshet.springtests.Threads.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.ISOLATION_REPEATABLE_READ;

import io.freshet.testing.Await;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Transactions and races that must end right under every persistence layer. */
abstract class RacesContract extends TwoNodes {

    /** Copies that a transaction loaded are stored in order, once the node is fresh as of its commit. */
    void awaitDeferredCopies(App on) {
        long marker = id + 9;
        on.transaction().execute(status -> on.items.find(marker));
        Await.until(
                "a later transaction's copy is stored",
                () -> on.cached("items", marker).isPresent());
    }

    @Test
    void othersSeeAWriteInAnOuterTransactionOnlyAfterItsCommit() {
        a.transaction().executeWithoutResult(status -> {
            a.items.rename(id, "new");
            assertUntouched();
        });

        assertEvictionCommittedWithTheWrite();
        assertRenamed();
    }

    @Test
    void aRollbackAnnouncesNeitherAnEvictionNorAPutNorAClear() {
        a.transaction().executeWithoutResult(status -> {
            a.items.renameAndClear(id, "new");
            a.items.rename(id, "new");
            a.items.save(id, "new");
            assertThat(a.name(id)).isEqualTo("old");
            status.setRollbackOnly();
        });

        assertUntouched();
    }

    @Test
    void anInnerTransactionOfItsOwnCommitsItsEvictionWithoutTheOuter() {
        a.transaction().executeWithoutResult(status -> {
            a.items.save(neighbour, "never");
            a.items.renameApart(id, "new");
            assertRenamed();
            status.setRollbackOnly();
        });

        assertEvictionCommittedWithTheWrite();
        assertNeighbourStillCached();
    }

    @Test
    void aWriterSeesItsChangeAndAfterARollbackNobodyDoes() {
        a.items.label(id);

        a.transaction().executeWithoutResult(status -> {
            a.items.renameWithLabel(id, "new");
            assertThat(a.items.find(id).name()).isEqualTo("new");
            assertThat(a.items.findInSync(id).name()).isEqualTo("new");
            assertThat(a.items.label(id)).isEqualTo("label of new");
            assertThat(a.name(id)).isEqualTo("old");
            // This one was neither cached nor evicted, so only the rollback keeps it out.
            a.rows.rename(id + 2, "new");
            assertThat(a.items.findInSync(id + 2).name()).isEqualTo("new");
            status.setRollbackOnly();
        });

        awaitDeferredCopies(a);
        assertUntouched();
        assertThat(a.items.label(id)).isEqualTo("label of old");
        assertThat(List.of(a.name(id + 2), b.name(id + 2))).containsOnly("old");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatAnOldSnapshotReadsIsNotStored(boolean readOnly) {
        TransactionTemplate snapshot = b.transaction();
        snapshot.setIsolationLevel(ISOLATION_REPEATABLE_READ);
        snapshot.setReadOnly(readOnly);

        snapshot.executeWithoutResult(status -> {
            b.rows.find(id);
            elsewhere(() -> Writing.EVICT.start(a, id, () -> commitRename(a)).join());
            b.catchUp();
            assertThat(b.items.find(id).name()).isEqualTo("old");
        });

        if (!readOnly) {
            awaitDeferredCopies(b);
        }
        assertEverywhere("new");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "PUT.*")
    void aPutThatStallsAfterItsCommitLosesToALaterWrite(Writing writing) {
        try (Gate gate = new Gate()) {
            CompletableFuture<Item> stalled = writing.start(
                    a,
                    id,
                    () -> a.transaction().execute(status -> {
                        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                            @Override
                            public void afterCommit() {
                                gate.pass();
                            }
                        });
                        return a.rows.rename(id, "x1");
                    }));
            gate.awaitArrival();
            b.items.save(id, "x2");
            catchUp();
            gate.open();
            stalled.join();
        }

        assertEverywhere("x2");
    }

    @Test
    void oneThreadsPutsEvictionsAndClearsKeepTheirOrder() {
        for (int round = 0; round < 15; round++) {
            a.items.save(id, "put " + round);
            a.items.rename(id, "evicted " + round);
            assertThat(a.items.find(id).name()).isEqualTo("evicted " + round);
            a.items.renameAndClear(id, "cleared " + round);
            a.items.save(id, "last " + round);
            assertThat(a.items.find(id).name()).isEqualTo("last " + round);
        }

        assertEverywhere("last 14");
    }

    @Test
    void anOuterValueIsNotRebuiltFromTheOldInnerOne() {
        try (Gate gate = b.items.stallNextLoad(id + 2)) {
            CompletableFuture<String> stalled = inBackground(() -> b.items.label(id + 2));
            gate.awaitArrival();
            b.items.label(id);
            a.transaction().executeWithoutResult(status -> {
                a.items.renameWithLabel(id, "new");
                a.items.renameWithLabel(id + 2, "new");
            });
            b.catchUp();
            gate.open();
            assertThat(stalled.join()).isEqualTo("label of old");
        }

        assertThat(List.of(b.items.label(id), b.items.label(id + 2), a.items.label(id + 2)))
                .containsOnly("label of new");
    }

    @Test
    void aTransactionsAnnotatedWritesAreOneStatement() {
        a.transaction().executeWithoutResult(status -> {
            a.items.rename(id, "new");
            a.items.save(id + 2, "new");
            a.items.renameWithLabel(id + 3, "new");
        });

        assertThat(database.announced()).isEqualTo(database.announcedWith(id)).hasSize(2);
        assertThat(database.announced().stream()
                        .map(Database.Announced::statementNo)
                        .distinct())
                .hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"EVICT", "PUT_RESULT", "PUT_IN_TRANSACTION"})
    void aWriteWhoseEvictionCannotBeWrittenRollsBack(Writing writing) {
        database.execute("ALTER TABLE announced ADD CONSTRAINT broken CHECK (false)");
        try {
            assertThatThrownBy(() -> writing.call(a, id, () -> commitRename(a))).hasStackTraceContaining("broken");
        } finally {
            database.execute("ALTER TABLE announced DROP CONSTRAINT broken");
        }

        assertEverywhere("old");
    }

    @Test
    void aHitOpensNoTransactionAndTakesNoConnection() {
        Usage usage = b.bean(Usage.class);
        usage.reset();

        b.items.find(id);
        assertThat(usage.transactions).hasValue(0);
        assertThat(usage.connections).hasValue(0);

        b.items.find(id + 2);
        assertThat(usage.transactions).hasValue(1);
        assertThat(usage.connections).hasValue(1);
    }
}
