package io.freshet.node;

import static io.freshet.node.RaceSteps.assertOldIsHidden;
import static io.freshet.node.RaceSteps.assertSettles;
import static io.freshet.node.RaceSteps.roundOnItsWay;
import static io.freshet.node.RaceSteps.slowLoad;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.freshet.FreshetCache;
import io.freshet.log.OutboxRow;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Once another node's write counts as applied, the old value is in neither level, however a read raced it. */
@Timeout(value = 1, unit = HOURS)
class AdmissionRacesTest {

    @SuppressWarnings("ImmutableEnumChecker")
    enum Announced {
        BY_KEY(rig -> rig.outbox.add(new OutboxRow(0, "cache", List.of("k")))),
        BY_TAG(rig -> rig.outbox.add(new OutboxRow(0, Tags.CACHE, List.of("t")))),
        BY_CLEAR(rig -> rig.outbox.add(new OutboxRow(0, "cache", null))),
        BY_CLEAR_OF_TAGS(rig -> rig.outbox.add(new OutboxRow(0, Tags.CACHE, null))),
        BY_GAP(Rig::publishUnseen);

        private final Consumer<Rig> announcement;

        Announced(Consumer<Rig> announcement) {
            this.announcement = announcement;
        }

        FreshetCache<String, String> view(Rig rig) {
            return this == BY_TAG || this == BY_CLEAR_OF_TAGS
                    ? rig.cache.tagged((key, value) -> List.of("t"))
                    : rig.cache;
        }

        /** Commits the write, and returns the step in which the node hears of it. */
        Runnable write(Rig rig) {
            rig.database.put("k", "new");
            announcement.accept(rig);
            return roundOnItsWay(rig);
        }
    }

    @Test
    void aLoadRacesTheInvalidationOfItsKey() {
        aLoadRacesAnInvalidation(Announced.BY_KEY);
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(names = "BY_KEY", mode = EnumSource.Mode.EXCLUDE)
    void aLoadRacesAnInvalidation(Announced announced) {
        Race.explore(race -> {
            Rig rig = race.rig;
            rig.database.put("k", "old");
            race.thread(slowLoad(rig, announced.view(rig)))
                    .thread(announced.write(rig))
                    .afterwards(() -> assertSettles(rig));
        });
    }

    @Tag("long")
    @Test
    void anAbsenceRacesTheInsertion() {
        Race.explore(race -> race.thread(slowLoad(race.rig, race.rig.cache))
                .thread(Announced.BY_KEY.write(race.rig))
                .afterwards(() -> assertSettles(race.rig)));
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(names = {"BY_KEY", "BY_TAG", "BY_CLEAR"})
    void aCopyFromRedisRacesAnInvalidation(Announced announced) {
        Race.explore(race -> {
            Rig rig = race.rig;
            rig.database.put("k", "old");
            announced.view(rig).get("k", rig::load);
            FreshetCache<String, String> cold = rig.coldOpening();
            race.thread(() -> cold.get("k"))
                    .thread(announced.write(rig))
                    .afterwards(() -> assertEquals("new", cold.get("k", rig::load)));
        });
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(names = {"BY_KEY", "BY_TAG", "BY_GAP"})
    void aReaderWhoSeesTheRoundAppliedMissesTheOldValue(Announced announced) {
        Race.explore(race -> {
            Rig rig = race.rig;
            rig.database.put("k", "old");
            announced.view(rig).get("k", rig::load);
            long before = rig.node.stamp().asOf;
            race.thread(announced.write(rig)).thread(() -> {
                if (rig.node.stamp().asOf > before) {
                    assertOldIsHidden(rig);
                }
            });
        });
    }

    @Tag("long")
    @Test
    @SuppressWarnings("NonAtomicVolatileUpdate")
    void theRoundThatEndsDegradationDoesNotVouchForWhatItEvicts() {
        Race.explore(race -> {
            Rig rig = race.rig;
            rig.database.put("k", "old");
            rig.get("k");
            // Its snapshot is from before the write, so only the next round proves the probe.
            Runnable earlier = roundOnItsWay(rig);
            rig.claimed--;
            rig.writeElsewhere("k", "new");
            rig.pass(Rig.BOUND);
            rig.probe();
            rig.claimed++;
            earlier.run();
            race.thread(roundOnItsWay(rig)).thread(() -> assertOldIsHidden(rig)).afterwards(() -> assertSettles(rig));
        });
    }
}
