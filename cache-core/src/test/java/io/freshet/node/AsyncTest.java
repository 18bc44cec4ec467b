package io.freshet.node;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.freshet.AsyncCache;
import io.freshet.OverloadedException;
import io.freshet.Write;
import io.freshet.log.OutboxRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AsyncTest {
    private Rig rig = new Rig();

    private CompletableFuture<String> get(String key, CompletableFuture<String> load) {
        return rig.cache.async().get(key, same -> {
            rig.loads.incrementAndGet();
            return load;
        });
    }

    @Test
    void manyReadersShareALoadWithoutAThreadAndOneMayLeave() {
        CompletableFuture<String> load = new CompletableFuture<>();
        List<CompletableFuture<String>> readers =
                IntStream.range(0, 5000).mapToObj(i -> get("k", load)).toList();

        readers.get(0).cancel(true);
        readers.get(1).cancel(true);
        load.complete("value");

        assertThat(readers.subList(2, 5000))
                .allSatisfy(reader -> assertThat(reader.join()).isEqualTo("value"));
        assertThat(rig.loads).hasValue(1);
        assertThat(rig.cache.get("k")).isEqualTo("value");
    }

    @Test
    void blockingAndAsynchronousReadersShareLoads() throws Exception {
        rig.database.put("k", "value");
        StalledLoad slow = new StalledLoad(rig, "k");
        CompletableFuture<String> waiter = get("k", completedFuture("its own"));

        slow.resume();

        assertThat(waiter.get()).isEqualTo("value");
    }

    @Test
    void aFailureReachesAllAndIsNotCached() {
        CompletableFuture<String> load = new CompletableFuture<>();
        List<CompletableFuture<String>> readers = List.of(get("k", load), get("k", load));
        Exception failure = new Exception();

        load.completeExceptionally(failure);

        assertThat(readers)
                .allSatisfy(reader -> assertThatThrownBy(reader::get).cause().isSameAs(failure));
        assertThat(get("k", completedFuture("value")).join()).isEqualTo("value");
    }

    @Test
    void aBlockingLoadersOwnCompletionExceptionIsNotUnwrapped() {
        CompletionException failure = new CompletionException(new Exception());

        assertThatThrownBy(() -> rig.cache.get("k", key -> {
                    throw failure;
                }))
                .isSameAs(failure);
    }

    @Test
    void theCapHoldsLoadsBackInTheirOrder() {
        rig = new Rig(1, Duration.ofMinutes(1));
        CompletableFuture<String> first = new CompletableFuture<>();
        var unused = get("first", first);
        CompletableFuture<String> second = get("second", completedFuture("value"));
        assertThat(rig.loads).hasValue(1);

        first.complete("value");

        assertThat(second.join()).isEqualTo("value");
    }

    @Test
    void futuresThatNeedAnotherCacheOnAnotherThreadLeaveItRoom() {
        rig = new Rig(8, Duration.ofMinutes(1));
        AsyncCache<String, String> inner = rig.open("inner").async();
        CompletableFuture<String> later = new CompletableFuture<>();
        List<CompletableFuture<String>> outers = IntStream.range(0, 100)
                .mapToObj(i -> rig.cache
                        .async()
                        .get(
                                "" + i,
                                key -> later.thenComposeAsync(
                                        ready -> inner.get(key, CompletableFuture::completedFuture))))
                .toList();

        later.complete("");

        assertThat(CompletableFuture.allOf(outers.toArray(CompletableFuture<?>[]::new)))
                .succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    void aLoadThatNeverEndsGivesItsPlaceBack() {
        rig = new Rig(1, Duration.ofMillis(50));
        var unused = get("never", new CompletableFuture<>());

        await().ignoreExceptions().until(() -> "value".equals(rig.cache.get("k", key -> "value")));
    }

    @Test
    void aBatchLoadsOnlyItsMisses() {
        rig.cache.get("cached", key -> "value");

        Map<String, String> values = rig.cache
                .async()
                .getAll(
                        List.of("absent", "cached", "loaded"),
                        keys -> completedFuture(Map.of("loaded", keys.toString())))
                .join();

        assertThat(values).containsExactly(Map.entry("cached", "value"), Map.entry("loaded", "[absent, loaded]"));
    }

    @Test
    void aLoadThatOutlivesItsReadWriteTransactionIsNotStored() {
        CompletableFuture<String> load = new CompletableFuture<>();
        rig.begin(false);
        CompletableFuture<String> reader = get("k", load);
        load.complete("perhaps uncommitted");
        rig.commit();
        rig.catchUp();
        rig.probe();

        assertThat(reader.join()).isEqualTo("perhaps uncommitted");
        assertThat(rig.cache.get("k")).isNull();
    }

    @Test
    void theThreadThatEndsABatchsLoadDoesNotWaitForTheRestOfIt() throws Exception {
        StalledLoad other = new StalledLoad(rig, "other");
        CompletableFuture<Map<String, String>> load = new CompletableFuture<>();
        CompletableFuture<Map<String, String>> batch;
        try (Binding request = rig.node.visit(null, write -> {}).bind()) {
            batch = rig.cache.async().getAll(List.of("k", "other"), keys -> load);
        }

        assertThat(Rig.untilBlocked(() -> load.complete(Map.of("k", "value")))).isDone();

        other.resume();
        assertThat(batch.get()).isEqualTo(Map.of("k", "value"));
    }

    @Test
    void aQueuedWriteIsSeenAtOnceAndPastTheQueuesLimitBecomesAClear() {
        List<Runnable> queue = new ArrayList<>();
        rig.workers = queue::add;
        rig.cache.get("0", key -> "old");

        List<CompletableFuture<Write>> writes = IntStream.rangeClosed(0, 10_000)
                .mapToObj(i -> rig.cache.async().invalidate("" + i))
                .toList();

        assertThat(rig.cache.get("0")).isNull();
        assertThatThrownBy(writes.get(10_000)::get).hasCauseInstanceOf(OverloadedException.class);
        rig.workers = Runnable::run;
        queue.forEach(Runnable::run);
        assertThat(rig.outbox)
                .hasSize(10_001)
                .last()
                .extracting(OutboxRow::keys)
                .isNull();
    }

    @Test
    void closingWaitsForQueuedWrites() throws Exception {
        List<Runnable> queue = new ArrayList<>();
        rig.workers = queue::add;
        var unused = rig.cache.async().invalidate("k");
        rig.workers = Runnable::run;

        FutureTask<Integer> closed = Rig.untilBlocked(() -> {
            rig.node.close();
            return rig.outbox.size();
        });
        queue.forEach(Runnable::run);

        assertThat(closed.get()).isOne();
    }

    @Test
    void aWriteReportsItsFailureInItsFuture() {
        rig.databaseDown = true;

        assertThatThrownBy(rig.cache.async().invalidate("k")::get).hasRootCauseMessage("The database is down");
    }
}
