package io.freshet.cluster;

import static io.freshet.cluster.Cluster.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.Version;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RacingPutsTest {
    private final Cluster cluster = new Cluster();

    @AfterEach
    void close() throws Exception {
        cluster.close();
    }

    @Test
    void aPutAndItsTagsReachAnotherNodeThroughRedis() {
        cluster.publisher();
        TestNode a = cluster.node();
        TestNode b = cluster.node();

        a.items.tagged((id, name) -> List.of("a, b", "line\nbreak")).put(1L, "put");
        until(() -> "put".equals(b.items.get(1L)));

        b.awaitApplied(a.node.invalidateTags(List.of("line\nbreak")).version());
        assertThat(b.items.get(1L)).isNull();
    }

    @Test
    void whateverTheOrderOfCommitsAndPutsEveryNodeEndsAtTheLastCommit() {
        cluster.publisher();
        List<TestNode> nodes = List.of(cluster.node(), cluster.node());
        AtomicInteger names = new AtomicInteger();

        List<CompletableFuture<Void>> writers = IntStream.range(0, 4)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> LongStream.rangeClosed(1, 200)
                                .forEach(id -> nodes.get(writer % 2).items.update(id, () -> {
                                    String name = "name " + names.incrementAndGet();
                                    cluster.rename(id, name);
                                    // Lets other writers' commits and puts overtake this one.
                                    LockSupport.parkNanos(
                                            ThreadLocalRandom.current().nextLong(3_000_000));
                                    return name;
                                })),
                        job -> new Thread(job).start()))
                .toList();
        writers.forEach(CompletableFuture::join);

        Version last = nodes.get(0).items.invalidate(-1L).version();
        for (TestNode node : nodes) {
            node.awaitApplied(last);
            for (long id = 1; id <= 200; id++) {
                assertThat(node.read(id).value()).isEqualTo(cluster.query("SELECT name FROM item WHERE id = " + id));
            }
        }
    }
}
