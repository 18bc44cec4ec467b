package io.freshet.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.freshet.FreshetCache;
import io.freshet.OverloadedException;
import io.freshet.Read;
import io.freshet.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rate limit and the load timeout. */
class LoadLimitsTest {
    @Test
    void startsAreSpacedAfterATenthOfASecondsWorth() {
        LoadRate rate = new LoadRate(100);
        long second = Duration.ofSeconds(1).toNanos();
        long now = 60 * second;

        List<Long> starts = Stream.generate(() -> rate.book(now, now + second))
                .takeWhile(start -> start.isPresent())
                .map(start -> start.getAsLong())
                .toList();

        assertThat(starts).hasSize(110).filteredOn(start -> start <= now).hasSize(10);
    }

    @Test
    void aLoadWithNoTurnWithinTheWaitIsRefusedAtOnce() {
        Rig rig = new Rig(new LoadLimits(64, Duration.ofMillis(500), 1, Duration.ofSeconds(2)));
        rig.get("a");

        assertThatThrownBy(() -> rig.get("b"))
                .isInstanceOf(OverloadedException.class)
                .hasMessageContaining("max-per-second");
        assertThat(rig.count("loads.refused")).isEqualTo(1);
        assertThat(rig.redis.locks).isEmpty();

        rig.pass(Duration.ofSeconds(1));
        rig.get("b");
        assertThat(rig.loads).hasValue(2);
    }

    @Test
    void loadsThatQueuedDuringAStallStillKeepToTheRate() throws Exception {
        Rig rig = new Rig(new LoadLimits(1, Duration.ofSeconds(10), 1, Duration.ZERO));
        StalledLoad stalled = new StalledLoad(rig, "stalled");
        List<FutureTask<String>> queued = new ArrayList<>();
        for (String key : List.of("a", "b")) {
            rig.pass(Duration.ofSeconds(2));
            queued.add(Rig.untilBlocked(() -> rig.get(key)));
        }
        rig.pass(Duration.ofMillis(9500));

        stalled.resume();

        queued.get(0).get();
        assertThatThrownBy(queued.get(1)::get).hasMessageContaining("max-per-second");
    }

    @Test
    void aRefreshTakesOnlyATurnThatIsFree() {
        Rig rig = new Rig(new LoadLimits(64, Duration.ofSeconds(10), 1, Duration.ZERO));
        rig.caches.put("cache", Rig.settings().refreshAhead(0.5).build());
        FreshetCache<String, String> cache = rig.coldOpening();
        cache.get("k", key -> "old");
        rig.pass(Duration.ofMinutes(6));
        rig.catchUp();
        rig.get("takes the turn");

        assertThat(cache.get("k", key -> "refreshed")).isEqualTo("old");

        assertThat(rig.count("refreshes.failed")).isEqualTo(1);
    }

    private FreshetCache<String, String> timingOut(Rig rig, Duration timeout) {
        rig.workers = job -> new Thread(job).start();
        rig.caches.put("cache", Rig.settings().loadTimeout(timeout).build());
        return rig.coldOpening();
    }

    @Test
    void aLoadThatOutlastsItsReaderKeepsItsPlaceAndIsStored() {
        Rig rig = new Rig();
        FreshetCache<String, String> cache = timingOut(rig, Duration.ofMillis(20));
        CompletableFuture<String> row = new CompletableFuture<>();

        assertThatThrownBy(() -> cache.get("k", key -> row.join()))
                .isInstanceOf(OverloadedException.class)
                .hasMessageContaining("load-timeout");
        await().until(() -> rig.gauge("loads.running") == 1);
        row.complete("late");

        await().until(() -> "late".equals(cache.get("k")) && rig.gauge("loads.running") == 0);
        assertThat(rig.count("loads.timeouts")).isEqualTo(1);
    }

    @Test
    void aLoadInTimeGivesItsValueOrItsOwnFailure() {
        FreshetCache<String, String> cache = timingOut(new Rig(), Duration.ofMinutes(1));
        RuntimeException failure = new IllegalStateException();

        assertThat(cache.read("k", key -> "value", null)).isEqualTo(new Read<>("value", Source.DATABASE));
        assertThatThrownBy(() -> cache.get("other", key -> {
                    throw failure;
                }))
                .isSameAs(failure);
    }

    @Test
    void aLoadInATransactionAChangeOrAnotherLoadStaysOnItsThread() {
        Rig rig = new Rig();
        FreshetCache<String, String> cache = timingOut(rig, Duration.ofMinutes(1));
        Function<String, String> thread = key -> Thread.currentThread().getName();

        assertThat(cache.get("plain", thread)).isNotEqualTo(thread.apply(""));
        assertThat(rig.open("outer").get("k", key -> cache.get("nested", thread)))
                .isEqualTo(thread.apply(""));
        rig.open("outer").update("k", () -> {
            assertThat(cache.get("in a change", thread)).isEqualTo(thread.apply(""));
            return null;
        });
        rig.begin(true);
        assertThat(cache.get("in transaction", thread)).isEqualTo(thread.apply(""));
    }
}
