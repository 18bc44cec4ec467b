package io.freshet.node;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.FreshetCache;
import io.freshet.Read;
import io.freshet.Source;
import io.freshet.Version;
import io.freshet.Watch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class StaleAnswersTest {
    private final RuntimeException down = new IllegalStateException("The database is down");

    private final Rig rig = new Rig();
    private final AtomicInteger attempts = new AtomicInteger();
    private final FreshetCache<String, String> cache = open();

    private FreshetCache<String, String> open() {
        rig.caches.put("cache", Rig.settings().staleIfError(ofMinutes(1)).build());
        rig.database.put("k", "old");
        FreshetCache<String, String> opened = rig.coldOpening();
        opened.get("k", rig::load);
        return opened;
    }

    private String fail(Object keys) {
        attempts.incrementAndGet();
        throw down;
    }

    private Read<String> read() {
        return cache.read("k", this::fail, null);
    }

    @Test
    void aCopyStandsInForAFailedLoadMarkedAndForALimitedTime() {
        rig.pass(ofSeconds(60));
        assertThat(read()).isEqualTo(new Read<>("old", Source.L1, true));
        assertThat(rig.count("reads.stale")).isEqualTo(1);

        rig.pass(ofSeconds(3));
        assertThatThrownBy(this::read).isSameAs(down);
    }

    @Test
    void anExpiredCopyStandsInForTheSameTime() {
        rig.pass(Rig.TTL.plusSeconds(59));
        rig.catchUp();
        assertThat(read().stale()).isTrue();

        rig.pass(ofSeconds(2));
        rig.catchUp();
        assertThatThrownBy(this::read).isSameAs(down);
    }

    @Test
    void redisStandsInForANodeThatHasNoCopy() {
        rig.pass(ofSeconds(30));
        assertThat(rig.coldOpening().read("k", this::fail, null)).isEqualTo(new Read<>("old", Source.L2, true));
    }

    @Test
    void noCacheGivesThemUnasked() {
        FreshetCache<String, String> plain = rig.open("plain");
        plain.get("k", rig::load);
        rig.pass(ofSeconds(3));

        assertThatThrownBy(() -> plain.get("k", this::fail)).isSameAs(down);
        assertThatThrownBy(() -> plain.get("k", key -> read().value()))
                .as("nor through a nested read")
                .isSameAs(down);
    }

    @Test
    void anInvalidatedCopyNeverDoes() {
        rig.writeElsewhere("k", "new");
        rig.publish();
        assertThatThrownBy(this::read).isSameAs(down);
    }

    @Test
    void aCopyFromBeforeAnOwnWriteNeverDoes() {
        cache.invalidate("k");
        assertThatThrownBy(this::read).isSameAs(down);

        // The write stops pending, and its round has not come.
        rig.pass(ofSeconds(3));
        rig.probe();
        assertThatThrownBy(this::read).isSameAs(down);
    }

    @Test
    void norDoesOneFromBeforeAnOwnWriteToItsTag() {
        cache.tagged((key, value) -> List.of("tag")).get("tagged", key -> "old");
        rig.node.invalidateTags(List.of("tag"));
        rig.pass(ofSeconds(3));
        rig.probe();

        assertThatThrownBy(() -> cache.read("tagged", this::fail, null)).isSameAs(down);
    }

    @Test
    void aReaderWithAVersionOrInAWritingTransactionGetsTheFailure() {
        rig.pass(ofSeconds(3));
        assertThatThrownBy(() -> cache.read("k", this::fail, new Version(rig.logId, rig.claimed + 1)))
                .isSameAs(down);
        rig.begin(false);
        assertThatThrownBy(this::read).isSameAs(down);
    }

    @Test
    void aBatchFailsUnlessEveryKeyHasACopy() {
        rig.pass(ofSeconds(3));
        assertThat(cache.getAll(List.of("k"), keys -> Map.of("k", fail(keys)))).containsExactly(Map.entry("k", "old"));
        assertThatThrownBy(() -> cache.getAll(List.of("k", "other"), keys -> Map.of("k", fail(keys))))
                .isSameAs(down);
    }

    @Test
    void duringAnOutageOneReaderInASecondTriesTheDatabase() {
        rig.pass(ofSeconds(3));
        for (int i = 0; i < 45; i++) {
            assertThat(read().stale()).isTrue();
            rig.pass(Duration.ofMillis(100));
        }
        assertThat(attempts).hasValue(5);

        rig.pass(ofSeconds(1));
        assertThat(cache.read("k", rig::load, null)).isEqualTo(new Read<>("old", Source.DATABASE));
    }

    @Test
    void aWatchHearsOfThoseForReadsThatBeganWhileItWasOpen() {
        List<String> heard = new ArrayList<>();
        rig.pass(ofSeconds(3));
        CompletableFuture<String> loading = new CompletableFuture<>();
        CompletableFuture<String> late;
        try (Watch watch = rig.node.onStaleAnswer(heard::add)) {
            cache.get("k", this::fail);
            rig.pass(ofSeconds(2));
            late = cache.async().get("k", key -> loading);
        }
        loading.completeExceptionally(down);
        read();

        assertThat(late).isCompletedWithValue("old");
        assertThat(heard).containsExactly("cache", "cache");
    }
}
