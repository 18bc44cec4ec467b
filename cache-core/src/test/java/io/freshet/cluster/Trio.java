package io.freshet.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;

/** Three nodes of one cluster, and readers on each. */
final class Trio {
    final List<TestNode> nodes = new CopyOnWriteArrayList<>();

    private final Cluster cluster;

    Trio(Cluster cluster) {
        this(cluster, cluster.servers.redis().uri());
    }

    Trio(Cluster cluster, String redis) {
        this.cluster = cluster;
        cluster.publisher();
        for (int i = 0; i < 3; i++) {
            nodes.add(cluster.node(cluster.connect(cluster.servers.kafka().bootstrapServers(), redis, true)));
        }
    }

    TestNode get(int index) {
        return nodes.get(index);
    }

    int loads() {
        return nodes.stream().mapToInt(node -> node.loads.get()).sum();
    }

    double count(String meter) {
        return nodes.stream()
                .mapToDouble(
                        node -> node.meters.get("freshet." + meter).counter().count())
                .sum();
    }

    /** Starts the threads together. */
    <T> List<CompletableFuture<T>> onEach(int threads, Function<TestNode, T> work) {
        CompletableFuture<Void> start = new CompletableFuture<>();
        List<CompletableFuture<T>> results = new ArrayList<>();
        for (int i = 0; i < threads * nodes.size(); i++) {
            TestNode node = nodes.get(i % nodes.size());
            results.add(CompletableFuture.supplyAsync(
                    () -> {
                        start.join();
                        return work.apply(node);
                    },
                    job -> new Thread(job).start()));
        }
        start.complete(null);
        return results;
    }

    static <T> List<T> results(List<CompletableFuture<T>> running) {
        return running.stream()
                .map(result -> result.orTimeout(60, TimeUnit.SECONDS).join())
                .toList();
    }

    /** Repeats the work on each node until it is closed, which throws what the work threw. */
    AutoCloseable keepDoing(int threads, Consumer<TestNode> work) {
        AtomicBoolean stopped = new AtomicBoolean();
        List<CompletableFuture<Boolean>> running = onEach(threads, node -> {
            while (!stopped.get()) {
                work.accept(node);
                // The servers need their share of the processors.
                LockSupport.parkNanos(200_000);
            }
            return true;
        });
        return cluster.own(() -> {
            stopped.set(true);
            results(running);
        });
    }
}
