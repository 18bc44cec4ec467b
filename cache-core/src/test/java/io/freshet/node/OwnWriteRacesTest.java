package io.freshet.node;

import static io.freshet.Source.L1;
import static io.freshet.node.RaceSteps.assertOldIsHidden;
import static io.freshet.node.RaceSteps.assertSettles;
import static io.freshet.node.RaceSteps.roundOnItsWay;
import static io.freshet.node.RaceSteps.slowLoad;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A node's own write hides the old value from before its commit until its round, and then holds nothing. */
@Timeout(value = 1, unit = HOURS)
class OwnWriteRacesTest {

    /** Starts with the old value in both levels. */
    private static void explore(Consumer<Race> script) {
        Race.explore(race -> {
            race.rig.database.put("k", "old");
            race.rig.get("k");
            race.afterwards(() -> assertSettles(race.rig));
            script.accept(race);
        });
    }

    /** A transaction that has made its change to the cache, and belongs to no thread. */
    private static Transaction begun(Rig rig, Runnable change) {
        Transaction transaction = rig.begin(false);
        change.run();
        rig.transaction.remove();
        return transaction;
    }

    /** The database has committed, but the commit call has not returned. */
    private static Transaction committing(Rig rig, Runnable change) {
        Transaction transaction = begun(rig, change);
        transaction.beforeCommit();
        rig.database.put("k", "new");
        return transaction;
    }

    private static Transaction committing(Rig rig) {
        return committing(rig, () -> rig.cache.invalidate("k"));
    }

    private static void aLoadRacesTheHold(Consumer<Rig> change) {
        explore(race -> {
            Rig rig = race.rig;
            race.thread(slowLoad(rig, rig.cache));
            Transaction write = begun(rig, () -> change.accept(rig));
            race.thread(write::beforeCommit).afterwards(() -> {
                rig.database.put("k", "new");
                assertOldIsHidden(rig);
                write.committed();
                assertSettles(rig);
            });
        });
    }

    @Test
    void aLoadRacesTheHoldOfItsKey() {
        aLoadRacesTheHold(rig -> rig.cache.invalidate("k"));
    }

    @Tag("long")
    @Test
    void aLoadRacesTheHoldOfItsCache() {
        aLoadRacesTheHold(rig -> rig.cache.clear());
    }

    @Tag("long")
    @Test
    void theRoundRacesTheEndOfTheCommit() {
        explore(race -> {
            Rig rig = race.rig;
            race.thread(committing(rig)::committed).thread(roundOnItsWay(rig));
            // This hold outlasts the other, so a miscount would not vanish with the key's last hold.
            committing(rig).committed();
            race.afterwards(() -> {
                assertEquals("new", rig.get("k"));
                assertEquals(L1, rig.read("k").source());
                assertSettles(rig);
            });
        });
    }

    @Tag("long")
    @Test
    void aLoadFromBeforeTheWriteRacesItsRound() {
        explore(race -> {
            race.thread(slowLoad(race.rig, race.rig.cache));
            committing(race.rig).committed();
            race.thread(roundOnItsWay(race.rig));
        });
    }

    @Tag("long")
    @Test
    void aReadOfRedisRacesTheRound() {
        explore(race -> {
            committing(race.rig).committed();
            race.thread(() -> assertOldIsHidden(race.rig)).thread(roundOnItsWay(race.rig));
        });
    }

    @Tag("long")
    @Test
    void expiryRacesTheRoundAndARead() {
        explore(race -> {
            Rig rig = race.rig;
            committing(rig).committed();
            rig.pass(Rig.BOUND);
            race.thread(rig::probe).thread(roundOnItsWay(rig)).thread(() -> assertOldIsHidden(rig));
        });
    }

    @Tag("long")
    @Test
    void aRollbackDoesNotEndAnotherWritesHold() {
        explore(race -> {
            Rig rig = race.rig;
            Transaction abandoned = begun(rig, () -> rig.cache.invalidate("k"));
            abandoned.beforeCommit();
            rig.outbox.clear();
            race.thread(abandoned::rolledBack).thread(committing(rig)::committed);
        });
    }

    @Tag("long")
    @Test
    void aPutRacesItsRoundIntoTheLevels() {
        explore(race -> {
            Rig rig = race.rig;
            race.thread(committing(rig, () -> rig.cache.put("k", "new"))::committed)
                    .thread(roundOnItsWay(rig))
                    .afterwards(() -> {
                        assertEquals("new", rig.cache.get("k"));
                        assertSettles(rig);
                    });
        });
    }

    @Tag("long")
    @Test
    void aPutRacesTheRoundOfALaterWriteElsewhere() {
        explore(race -> {
            Rig rig = race.rig;
            race.thread(committing(rig, () -> rig.cache.put("k", "new"))::committed);
            rig.publish();
            rig.writeElsewhere("k", "newer");
            race.thread(roundOnItsWay(rig));
        });
    }

    @Tag("long")
    @Test
    void aPutMovesWhileALaterOwnWriteTakesHold() {
        explore(race -> {
            Rig rig = race.rig;
            committing(rig, () -> rig.cache.put("k", "new")).committed();
            race.thread(roundOnItsWay(rig));
            Transaction later = begun(rig, () -> rig.cache.invalidate("k"));
            race.thread(later::beforeCommit).afterwards(() -> {
                rig.database.put("k", "newer");
                later.committed();
                assertSettles(rig);
            });
        });
    }
}
