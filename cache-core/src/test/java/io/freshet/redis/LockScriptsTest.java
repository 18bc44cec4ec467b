package io.freshet.redis;

import static io.freshet.redis.Client.HOUR;
import static io.freshet.redis.Client.SHELF;
import static io.freshet.redis.Client.entry;
import static io.freshet.redis.Client.lockName;
import static io.freshet.redis.Client.missing;
import static io.freshet.shared.LockState.NONE;
import static io.freshet.shared.LockState.OURS;
import static io.freshet.shared.LockState.TAKEN;
import static io.freshet.shared.LockState.THEIRS;
import static io.freshet.shared.LockState.UNTRIED;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.shared.LockRequest;
import io.freshet.shared.SharedEntries.Found;
import io.freshet.shared.Shelf;
import io.freshet.testing.Await;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The scripts that take and free locks: read, fill and unlock. */
class LockScriptsTest extends OnOwnRedis {

    private static final Shelf OTHER_SHAPE = new Shelf(SHELF.logId(), SHELF.cache(), 7, 0);

    @Test
    void theFirstToMissTakesTheLockForItsLease() {
        assertThat(a.read("k", null).lock()).isEqualTo(UNTRIED);

        assertThat(List.of(a.lock("k"), a.lock("k"), b.lock("k"))).containsExactly(TAKEN, OURS, THEIRS);
        assertThat(admin.pttl(lockName("k"))).isBetween(HOUR / 2, HOUR);
        assertThat(admin.dbsize()).isOne();
    }

    @Test
    void anEntryIsLockedOnlyIfItIsOutdatedOrTheReaderInsists() {
        a.fill("k", entry(5));
        a.fill("l", entry(5));

        assertThat(a.read("k", missing(9, 5)).lock()).isEqualTo(UNTRIED);
        assertThat(a.read("k", missing(9, 6)).lock()).isEqualTo(TAKEN);
        Found insisted = a.read("l", new LockRequest(9, key -> 0, true, HOUR));
        assertThat(insisted.lock()).isEqualTo(TAKEN);
        assertThat(insisted.entry().asOf()).isEqualTo(5);
    }

    @Test
    void anExpiredEntryThatLingersIsReturnedAndLocked() {
        a.fill("k", entry(5, -HOUR, -HOUR));

        Found found = b.read("k", missing(5, 0));

        assertThat(found.entry().ttlMillis()).isNegative();
        assertThat(found.lock()).isEqualTo(TAKEN);
    }

    @Test
    void anotherFingerprintHasItsOwnLockAndCannotUseTheEntry() {
        a.fill("k", entry(5));
        assertThat(a.read("k", missing(9, 9)).lock()).isEqualTo(TAKEN);

        assertThat(b.read(OTHER_SHAPE, List.of("k"), missing(9, 0)).get("k").lock())
                .isEqualTo(TAKEN);
    }

    @Test
    void aLockFromBeforeAnInvalidationIsTakenOver() {
        a.read("k", missing(5, 0));

        assertThat(b.read("k", missing(6, 5)).lock()).isEqualTo(THEIRS);
        assertThat(b.read("k", missing(6, 6)).lock()).isEqualTo(TAKEN);
        a.fill("k", entry(5));
        assertThat(a.read("k", missing(6, 6)).lock()).isEqualTo(THEIRS);
    }

    @Test
    void aLockExpires() {
        assertThat(a.read("k", new LockRequest(5, key -> 0, false, 20)).lock()).isEqualTo(TAKEN);

        Await.until("B takes it", () -> b.lock("k") == TAKEN);
    }

    @Test
    void onlyTheHolderUnlocks() {
        a.lock("k");

        b.unlock("k", 0);
        b.unlock("k", HOUR);
        assertThat(b.lock("k")).isEqualTo(THEIRS);

        a.unlock("k", 0);
        assertThat(b.lock("k")).isEqualTo(TAKEN);
    }

    @Test
    void nobodyTakesOrAwaitsAUselessLockUntilItExpires() {
        a.lock("k");

        a.unlock("k", 3 * HOUR);

        assertThat(List.of(a.lock("k"), b.read("k", missing(9, 9)).lock())).containsOnly(NONE);
        assertThat(admin.pttl(lockName("k"))).isBetween(2 * HOUR, 3 * HOUR);
    }

    @Test
    void aFillFreesOnlyItsOwnLock() {
        a.lock("k");

        b.fill("k", entry(5));
        assertThat(admin.exists(lockName("k"))).isOne();

        a.fill("k", entry(5));
        assertThat(admin.exists(lockName("k"))).isZero();
        assertThat(admin.pttl(Client.place("k").key())).isBetween(5 * HOUR, 6 * HOUR);
    }

    @Test
    void aFillBehindTheSweeperStoresNothingAndFreesTheLock() {
        mark("k", 1, 6);
        a.lock("k");

        a.fill("k", entry(5));

        assertThat(b.read("k", missing(6, 0))).matches(found -> found.entry() == null && found.lock() == TAKEN);
    }

    @Test
    void eachOfTenThousandKeysGetsItsOwnEntryAndLock() {
        List<String> keys = IntStream.range(0, 10_000).mapToObj(i -> "" + i).toList();
        a.fill("0", entry(0));
        IntStream.range(0, 10_000).filter(i -> i % 3 == 0).forEach(i -> a.entries.fill(SHELF, "" + i, entry(i)));
        a.read(
                SHELF,
                keys.stream().filter(key -> Integer.parseInt(key) % 3 == 1).toList(),
                missing(5, 0));

        Map<String, Found> found = b.read(SHELF, keys, missing(5, 0));

        for (int i = 0; i < keys.size(); i++) {
            Found one = found.get("" + i);
            assertThat(one.lock()).isEqualTo(List.of(UNTRIED, THEIRS, TAKEN).get(i % 3));
            assertThat(one.entry() == null ? -1 : one.entry().asOf()).isEqualTo(i % 3 == 0 ? i : -1);
        }
        assertThat(b.read(SHELF, keys, null).values())
                .filteredOn(one -> one.entry() != null)
                .hasSize(3334);
    }
}
