package io.freshet.node;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.FreshetCache;
import io.freshet.Read;
import io.freshet.Source;
import io.freshet.runtime.Waits;
import io.freshet.shared.Entry;
import io.freshet.shared.LockState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The cluster's lock on a key, as one node sees it. */
class LocksTest {
    private final Rig rig = new Rig();

    @BeforeEach
    void insert() {
        rig.database.put("k", "old");
    }

    private void heldElsewhere(String... keys) {
        List.of(keys).forEach(key -> rig.redis.locks.put(key, LockState.THEIRS));
    }

    private void atRead(int count, Runnable event) {
        rig.redis.reads.set(0);
        rig.redis.afterRead = () -> {
            rig.pass(Duration.ofMillis(count == 0 ? 1000 : 1));
            rig.catchUp();
            if (rig.redis.reads.get() == count) {
                event.run();
            }
        };
    }

    @Test
    void aLockThatNobodyFreesLeavesHalfOfALoadTimeoutAlsoForNestedReads() {
        rig.caches.put(
                "hasty", Rig.settings().loadTimeout(Duration.ofMillis(40)).build());
        heldElsewhere("k");
        atRead(-1, () -> {});
        long began = rig.now.get();

        assertThat(rig.open("hasty").get("outer", key -> rig.get("k"))).isEqualTo("old");
        assertThat(Duration.ofNanos(rig.now.get() - began)).isBetween(Duration.ofMillis(20), Duration.ofMillis(30));
    }

    @Test
    void aWaiterTakesTheHoldersResult() {
        rig.coldOpening().get("k", key -> "theirs");
        Map<String, Entry> filled = Map.copyOf(rig.redis.entries);
        rig.redis.entries.clear();
        heldElsewhere("k");
        atRead(4, () -> rig.redis.entries.putAll(filled));

        assertThat(rig.read("k")).isEqualTo(new Read<>("theirs", Source.L2));
        assertThat(rig.count("locks.shared")).isEqualTo(1);
    }

    @Test
    void aMissReadsAndLocksInOneRound() {
        rig.cache.get("k", key -> {
            assertThat(rig.redis.locks).containsKey("k");
            return "value";
        });
        assertThat(rig.redis.reads).hasValue(1);
    }

    @Test
    void afterManyHitsTheLockComesSecondAndLooksAtTheEntryAgain() {
        for (int i = 0; i < 8; i++) {
            rig.coldOpening().get("hit" + i, key -> "value");
            rig.get("hit" + i);
        }
        rig.coldOpening().get("k", key -> "theirs");
        Map<String, Entry> filled = Map.copyOf(rig.redis.entries);
        rig.redis.entries.clear();
        atRead(1, () -> rig.redis.entries.putAll(filled));

        assertThat(rig.get("k")).isEqualTo("theirs");
        assertThat(rig.redis.locks).isEmpty();
    }

    @Test
    void aHolderThatNeverEndsDelaysOthersOnlyToTheDeadline() {
        heldElsewhere("k");
        atRead(0, () -> {});

        assertThat(rig.get("k")).isEqualTo("old");
        assertThat(rig.redis.reads.get()).isBetween(4, 6);
        assertThat(rig.count("locks.timeouts")).isEqualTo(1);
    }

    @Test
    void aWaiterGivesUpWhenTheKeyIsInvalidated() {
        heldElsewhere("k");
        atRead(3, () -> {
            rig.writeElsewhere("k", "new");
            rig.publish();
        });

        assertThat(rig.get("k")).isEqualTo("new");
        assertThat(rig.redis.reads).hasValue(3);
    }

    @Test
    void aLongWaitDoesNotDeepenTheStack() {
        heldElsewhere("k");
        Set<Integer> depths = new HashSet<>();
        rig.redis.afterRead = () -> {
            depths.add(Thread.currentThread().getStackTrace().length);
            if (rig.redis.reads.get() == 30) {
                rig.redis.locks.clear();
            }
        };

        rig.get("k");

        assertThat(depths).hasSizeLessThan(4);
    }

    @Test
    void withoutAnL1TheWaitersOfANodeStillNeedOnlyOneFlight() throws Exception {
        rig.coldOpening().get("k", key -> "theirs");
        Map<String, Entry> filled = Map.copyOf(rig.redis.entries);
        rig.redis.entries.clear();
        heldElsewhere("k");
        rig.caches.put("cache", Rig.settings().use(CacheSettings.Use.L2).build());
        FreshetCache<String, String> cache = rig.coldOpening();
        List<FutureTask<String>> readers = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            readers.add(Rig.untilBlocked(() -> cache.get("k", rig::load)));
        }

        // Each waiter's read ends only once the others' have begun, so they cannot go one after the other.
        CountDownLatch together = new CountDownLatch(10);
        AtomicBoolean leader = new AtomicBoolean(true);
        rig.redis.onHit = () -> {
            together.countDown();
            if (!leader.getAndSet(false)) {
                assertThat(Waits.upTo(20_000_000_000L, nanos -> together.await(nanos, NANOSECONDS)))
                        .isTrue();
            }
        };
        rig.redis.entries.putAll(filled);

        for (FutureTask<String> reader : readers) {
            assertThat(reader.get()).isEqualTo("theirs");
        }
    }

    @Test
    void aFailedLoadFreesTheLock() {
        assertThatThrownBy(() -> rig.cache.get("k", key -> {
                    assertThat(rig.redis.locks).containsKey("k");
                    throw new IllegalStateException();
                }))
                .isInstanceOf(IllegalStateException.class);
        assertThat(rig.redis.locks).isEmpty();
    }

    @Test
    void nobodyQueuesForAValueThatCannotBeShared() {
        rig.cache.get("k", key -> "x".repeat(5 << 20));
        assertThat(rig.redis.locks).containsEntry("k", LockState.NONE);
    }

    @Test
    void aBatchThatMustQueryAnywayWaitsForNoLock() {
        heldElsewhere("a", "b");
        List<Set<String>> queries = new ArrayList<>();

        rig.cache.getAll(List.of("a", "b", "c"), keys -> {
            queries.add(Set.copyOf(keys));
            return Map.of();
        });

        assertThat(queries).containsExactly(Set.of("a", "b", "c"));
        assertThat(rig.redis.reads).hasValue(1);
    }

    @Test
    void aWritingTransactionNeitherTakesNorAwaitsALock() {
        heldElsewhere("k");
        rig.begin(false);

        rig.get("k");
        rig.cache.getAll(List.of("a", "b"), keys -> {
            assertThat(rig.redis.locks).containsOnlyKeys("k");
            return Map.of();
        });

        assertThat(rig.redis.reads).hasValue(2);
    }
}
