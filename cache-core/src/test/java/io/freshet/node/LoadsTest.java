package io.freshet.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.OverloadedException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoadsTest {

    private Rig rig = new Rig();

    private List<FutureTask<String>> readers(int count, String key) {
        return IntStream.range(0, count)
                .mapToObj(reader -> Rig.untilBlocked(() -> rig.get(key)))
                .toList();
    }

    @Test
    void readersOfOneKeyShareOneLoadAndDelayNoOtherKey() throws Exception {
        rig.database.putAll(Map.of("k", "value", "other", "other value"));
        StalledLoad slow = new StalledLoad(rig, "k");
        List<FutureTask<String>> readers = readers(32, "k");
        assertThat(rig.get("other")).isEqualTo("other value");

        slow.resume();

        for (FutureTask<String> reader : readers) {
            assertThat(reader.get()).isEqualTo("value");
        }
        assertThat(rig.loads).hasValue(2);
    }

    @Test
    void readersTakeASharedResultEvenIfItCannotBeStored() throws Exception {
        rig.database.put("k", "old");
        StalledLoad slow = new StalledLoad(rig, "k");
        List<FutureTask<String>> readers = readers(16, "k");
        rig.writeElsewhere("k", "new");
        rig.publish();

        slow.resume();

        for (FutureTask<String> reader : readers) {
            assertThat(reader.get()).isEqualTo("old");
        }
        assertThat(rig.loads).hasValue(1);
        assertThat(rig.cache.get("k")).isNull();
    }

    @Test
    void readersWhoMayNotJoinALoadShareTheNext() throws Exception {
        StalledLoad slow = new StalledLoad(rig, "k");
        rig.writeElsewhere("k", "new");
        rig.publish();
        List<FutureTask<String>> readers = readers(16, "k");
        assertThat(rig.loads).hasValue(1);

        slow.resume();

        for (FutureTask<String> reader : readers) {
            assertThat(reader.get()).isEqualTo("new");
        }
        assertThat(rig.loads).hasValue(2);
    }

    @Test
    void aStalledLoadIsOvertakenByThoseWhoCannotUseIt() throws Exception {
        StalledLoad slow = new StalledLoad(rig, "k");
        rig.writeElsewhere("k", "new");
        rig.publish();
        rig.pass(Duration.ofSeconds(1));

        assertThat(rig.get("k")).isEqualTo("new");

        slow.resume();
        assertThat(rig.get("k")).isEqualTo("new");
    }

    @Test
    void aFailureReachesThoseWhoSharedItAndIsNotCached() {
        IllegalStateException failure = new IllegalStateException();
        StalledLoad slow = new StalledLoad(rig, "k", () -> "", () -> {
            throw failure;
        });
        FutureTask<String> waiter = readers(1, "k").get(0);

        assertThatThrownBy(slow::resume).cause().isSameAs(failure);
        assertThatThrownBy(waiter::get).cause().isSameAs(failure);

        rig.database.put("k", "value");
        assertThat(rig.get("k")).isEqualTo("value");
    }

    @Test
    void aBatchLoadsWhatNobodyElseIsLoading() throws Exception {
        rig.database.put("a", "from the single read");
        StalledLoad slow = new StalledLoad(rig, "a");
        var batch = Rig.untilBlocked(
                () -> rig.cache.readAll(List.of("a", "b"), keys -> Map.of("b", keys.toString()), null));

        slow.resume();

        assertThat(batch.get().get("a").value()).isEqualTo("from the single read");
        assertThat(batch.get().get("b").value()).isEqualTo("[b]");
    }

    @Test
    void pastTheCapAReadWaitsItsLimitAndFailsClearly() throws Exception {
        rig = new Rig(1, Duration.ofMillis(50));
        StalledLoad slow = new StalledLoad(rig, "k");

        assertThatThrownBy(() -> rig.get("other"))
                .isInstanceOf(OverloadedException.class)
                .hasMessageContaining("cap of 1");

        slow.resume();
        assertThat(rig.get("other")).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void loadsWithoutAConnectionLeaveRoomForATransactionOrSession(boolean session) throws Exception {
        rig = new Rig(4, Duration.ofSeconds(10));
        List<StalledLoad> waitingForConnections = IntStream.range(0, 4)
                .mapToObj(key -> new StalledLoad(rig, "k" + key))
                .toList();
        if (session) {
            rig.inSession = true;
        } else {
            rig.begin(true);
        }

        assertThat(rig.cache.get("mine", key -> "value")).isEqualTo("value");

        for (StalledLoad load : waitingForConnections) {
            load.resume();
        }
    }

    @Test
    void aChainOfNestedLoadsWorksAtTheCap() {
        rig = new Rig(1, Duration.ofMillis(50));

        assertThat(chain("100")).hasSize(100);
        assertThatIllegalStateException().isThrownBy(() -> chain("1000")).withMessageContaining("deep");
    }

    private String chain(String depth) {
        return rig.cache.get(depth, key -> key.equals("0") ? "" : chain("" + (Integer.parseInt(key) - 1)) + "x");
    }

    private String cycle(String key) {
        return rig.cache.get(key, same -> cycle(same.equals("a") ? "b" : "a"));
    }

    @Test
    void aCycleOnOneThreadEndsAtOnce() {
        assertThatIllegalStateException().isThrownBy(() -> cycle("a")).withMessageContaining("needs the key");
    }

    @Test
    void aCycleAcrossTwoThreadsEnds() {
        StalledLoad first = new StalledLoad(rig, "a", () -> "", () -> cycle("b"));
        FutureTask<String> second = Rig.untilBlocked(() -> cycle("b"));
        rig.pass(Duration.ofSeconds(1));

        assertThatThrownBy(first::resume).hasCauseInstanceOf(IllegalStateException.class);
        assertThatThrownBy(second::get).hasCauseInstanceOf(IllegalStateException.class);
    }
}
