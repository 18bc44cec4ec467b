package io.freshet.connectiontests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Read;
import io.freshet.Version;
import io.freshet.testing.Await;
import io.freshet.testing.FailoverRedis;
import io.freshet.testing.SecureRedis;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** What holds for Sentinel and Cluster alike. */
abstract class FailoverContract extends RedisContract {

    /** A read's limit is 250 ms. The rest is for a busy machine, and below the 2 s in which a check gives up. */
    static final Duration SHORT = Duration.ofMillis(1500);

    abstract FailoverRedis redis();

    /** Makes the settings name only a port on which nothing listens. */
    abstract void pointAtNothing(Map<String, Object> settings);

    @Override
    List<SecureRedis> primaries() {
        return redis().primaries();
    }

    static Duration timeOf(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private void assertRenamed(List<Long> ids) {
        assertThat(b.read(ids).values()).extracting(Read::value).containsOnly("new");
    }

    @Test
    void serversThatAreDownDoNotStopStartUp() {
        Map<String, Object> settings = newSettings();
        pointAtNothing(settings);

        try (Shop shop = new Shop(settings)) {
            assertThat(shop.hasRedis()).isFalse();
            assertThat(shop.read(1).value()).isEqualTo("old");
        }
    }

    /** B reads a different quarter of the renamed items at each stage, so that its L1 never hides Redis. */
    @Test
    @Order(Integer.MAX_VALUE)
    void aPrimaryFreezesItsReplicaIsPromotedAndItThaws() {
        SecureRedis old = redis().primary();
        SecureRedis promoted = redis().replica();
        List<SecureRedis> primaries = new ArrayList<>(primaries());
        awaitSwept(a.now(), primaries);
        List<Long> ids = filledByA(primaries);
        List<Long> onOld = storedOn(List.of(old), ids);
        Await.until(
                "the replica has the entries",
                () -> storedOn(List.of(promoted), ids).size() == onOld.size());
        int quarter = onOld.size() / 4;

        redis().detectFailuresQuickly();
        old.freeze();

        try {
            Version written = a.rename(ids);
            b.awaitApplied(written);
            assertThat(timeOf(() -> assertRenamed(onOld.subList(0, quarter)))).isLessThan(SHORT);

            Await.until("the replica is promoted", promoted::isPrimary);
            Await.until("B has Redis again", b::hasRedis);
            assertRenamed(onOld.subList(quarter, 2 * quarter));
            awaitSharing();
            primaries.set(primaries.indexOf(old), promoted);
            awaitSwept(written, primaries);
            // A node that starts now has only the marks to go by, so the replica's old entries must be gone.
            assertThat(storedOn(List.of(promoted), onOld.subList(2 * quarter, onOld.size())))
                    .isEmpty();
        } finally {
            old.thaw();
        }

        assertRenamed(onOld.subList(2 * quarter, 3 * quarter));
        // Under Sentinel the old primary takes writes for some seconds yet. They must not go there.
        assertThat(storedOn(List.of(promoted), filledByA(primaries))).isNotEmpty();
        awaitSwept(a.now(), primaries);
        assertRenamed(ids);
    }
}
