package io.freshet.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.FreshetCache;
import io.freshet.log.OutboxRow;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A method whose transaction commits before its keys are known. */
class UnnamedKeysTest {
    private final Rig rig = new Rig();
    private final Change change = rig.node.change();

    private void commitInside(Runnable transaction, Runnable restOfMethod) {
        change.expecting(() -> change.expectUnnamed("cache"));
        try (Binding method = change.bind()) {
            rig.begin(false);
            rig.database.put("k", "new");
            transaction.run();
            rig.commit();
            restOfMethod.run();
        }
        change.returned(() -> change.invalidate(Invalidation.of("cache", "k")), false)
                .join();
    }

    @Test
    void theTransactionCarriesAProvisionalClearThatTheKeysSettle() {
        commitInside(() -> {}, () -> {});

        long id = rig.outbox.get(0).writeId();
        assertThat(rig.outbox)
                .containsExactly(new OutboxRow(id, "cache", null, true), new OutboxRow(id, "cache", List.of("k")));
    }

    @Test
    void aCommitInDoubtMayComeAfterTheKeysWhichThereforeDoNotSettleIt() {
        change.expectUnnamed("cache");
        try (Binding method = change.bind()) {
            Transaction transaction = rig.begin(false);
            transaction.beforeCommit();
            rig.transaction.remove();
            transaction.inDoubt();
        }
        change.returned(() -> change.invalidate(Invalidation.of("cache", "k")), false)
                .join();

        assertThat(rig.outbox).extracting(OutboxRow::writeId).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void theRestOfTheMethodSeesItsOwnWrite() {
        rig.database.put("k", "old");
        rig.get("k");

        commitInside(() -> {}, () -> assertThat(rig.get("k")).isEqualTo("new"));
    }

    @Test
    void aDerivedValueThatWasRebuiltMeanwhileGoesAgain() {
        FreshetCache<String, String> outer = rig.open("outer");
        rig.database.put("k", "old");
        rig.get("k");

        commitInside(() -> outer.invalidate("k"), () -> {
            assertThat(rig.outbox)
                    .filteredOn(OutboxRow::provisional)
                    .extracting(OutboxRow::cache)
                    .containsExactlyInAnyOrder("cache", "outer");
            rig.publish();
            assertThat(CompletableFuture.supplyAsync(() -> outer.get("k", rig::get))
                            .join())
                    .isEqualTo("old");
        });

        assertThat(outer.get("k", rig::get)).isEqualTo("new");
    }
}
