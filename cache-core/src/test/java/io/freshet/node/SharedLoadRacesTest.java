package io.freshet.node;

import static io.freshet.node.RaceSteps.assertSettles;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuarantee;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Readers board, lead and leave flights in any order. The clock all but stands, so an unanswered waiter is a hang. */
@Timeout(value = 1, unit = HOURS)
class SharedLoadRacesTest {

    /** The other races look inside these. Here they are single steps, which leaves the switches to the flights. */
    private static final List<ManagedStrategyGuarantee> STEPS = List.of(
            step(Levels.class, "fromL1", "readL1", "readL2", "store"),
            step(Guard.class, "stamp", "demand", "admits"),
            step(Values.class, "capture"),
            step(Rig.class, "publish"),
            step(TypedCache.class, "invalidateAll"),
            step(LoadLocks.class, "awaitTurn"),
            forClasses(Upkeep.class.getName(), ReadPath.class.getName(), SharedTier.class.getName())
                    .methods("tend", "account", "unlock")
                    .ignore());

    private static ManagedStrategyGuarantee step(Class<?> type, String... methods) {
        return forClasses(type.getName()).methods(methods).treatAsAtomic();
    }

    /** Fails if two loads of one key overlap. */
    private static final class LoneLoader {
        private final Set<String> running = ConcurrentHashMap.newKeySet();
        private final Rig rig;

        LoneLoader(Rig rig) {
            this.rig = rig;
            rig.database.put("k", "old");
        }

        String load(String key) {
            assertTrue(running.add(key), "the only load of its key");
            String value = rig.load(key);
            running.remove(key);
            return value;
        }

        Map<String, String> loadAll(Set<String> keys) {
            Map<String, String> values = new HashMap<>();
            keys.forEach(key -> values.put(key, load(key)));
            return values;
        }

        String get() {
            return rig.cache.get("k", this::load);
        }
    }

    @Test
    void twoReadersShareOneLoad() {
        Race.explore(STEPS, race -> {
            LoneLoader loader = new LoneLoader(race.rig);
            Runnable read = () -> assertEquals("old", loader.get());
            race.thread(read).thread(read).afterwards(() -> assertEquals(1, race.rig.loads.get()));
        });
    }

    @Tag("long")
    @Test
    void aReaderTakesNothingFromALoadThatARoundHasOutdated() {
        aReaderFollowsAWrite(rig -> {
            rig.writeElsewhere("k", "new");
            rig.publish();
        });
    }

    @Tag("long")
    @Test
    void aReaderTakesNothingFromALoadThatBeganBeforeItsOwnWrite() {
        aReaderFollowsAWrite(rig -> {
            rig.database.put("k", "new");
            rig.cache.invalidate("k");
        });
    }

    private static void aReaderFollowsAWrite(Consumer<Rig> write) {
        Race.explore(STEPS, race -> {
            LoneLoader loader = new LoneLoader(race.rig);
            race.thread(loader::get)
                    .thread(() -> {
                        write.accept(race.rig);
                        assertEquals("new", loader.get());
                    })
                    .afterwards(() -> assertSettles(race.rig));
        });
    }

    @Tag("long")
    @Test
    void aFailureReachesEveryWaiterAndIsNotKept() {
        Race.explore(STEPS, race -> {
            RuntimeException failure = new IllegalStateException("The query failed");
            Runnable read = () -> {
                // Not assertThrows, inside which Lincheck does not look.
                try {
                    fail("Read "
                            + race.rig.cache.get("k", key -> {
                                throw failure;
                            }));
                } catch (IllegalStateException e) {
                    assertSame(failure, e);
                }
            };
            race.thread(read).thread(read).afterwards(() -> assertSettles(race.rig));
        });
    }

    @Tag("long")
    @Test
    void batchesInOppositeOrdersDoNotWaitForEachOther() {
        Race.explore(STEPS, race -> {
            Rig rig = race.rig;
            LoneLoader loader = new LoneLoader(rig);
            rig.database.put("j", "other");
            for (List<String> keys : List.of(List.of("j", "k"), List.of("k", "j"))) {
                race.thread(() -> assertEquals(rig.database, rig.cache.getAll(keys, loader::loadAll)));
            }
            race.afterwards(() -> assertEquals(2, rig.loads.get()));
        });
    }
}
