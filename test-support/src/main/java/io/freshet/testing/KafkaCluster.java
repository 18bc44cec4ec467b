package io.freshet.testing;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Three brokers that are also the controllers, with Kafka's own time limits. They are always local processes. */
public final class KafkaCluster implements AutoCloseable {
    private static final int BROKERS = 3;

    private final List<Kafka> brokers;

    private KafkaCluster(List<Kafka> brokers) {
        this.brokers = brokers;
    }

    public static KafkaCluster start() {
        int[] controllers = IntStream.generate(Ports::free).limit(BROKERS).toArray();
        String voters = IntStream.range(0, BROKERS)
                .mapToObj(id -> id + "@" + Ports.hostAndPort(controllers[id]))
                .collect(joining(","));
        // Side by side, since none is ready without a majority.
        List<CompletableFuture<Kafka>> starting = IntStream.range(0, BROKERS)
                .mapToObj(id -> CompletableFuture.supplyAsync(
                        () -> startBroker(id, controllers[id], voters), task -> new Thread(task).start()))
                .toList();
        return new KafkaCluster(starting.stream().map(CompletableFuture::join).toList());
    }

    private static Kafka startBroker(int id, int controllerPort, String voters) {
        List<String> settings = List.of(
                "node.id=" + id,
                "controller.quorum.voters=" + voters,
                "min.insync.replicas=2",
                "broker.session.timeout.ms=9000",
                "broker.heartbeat.interval.ms=2000");
        Kafka broker =
                new Kafka(new KafkaConfig(Ports.free(), controllerPort, List.of(), settings), new LocalBackend());
        broker.start();
        return broker;
    }

    /** Each is at the index of its id. */
    public List<Kafka> brokers() {
        return brokers;
    }

    public String bootstrapServers() {
        return brokers.stream().map(Kafka::bootstrapServers).collect(joining(","));
    }

    @Override
    public void close() {
        brokers.forEach(Kafka::dispose);
    }
}
