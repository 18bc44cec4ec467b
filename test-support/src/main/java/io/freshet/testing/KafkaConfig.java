package io.freshet.testing;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a KRaft broker is set up, on either backend.
 *
 * <p>A client goes wherever its listener's advertised address points. So each link gets a listener of its own, which
 * advertises the link's port.
 *
 * @param otherSettings these override the ones for a broker that is alone
 */
record KafkaConfig(int port, int controllerPort, List<Listener> otherListeners, List<String> otherSettings) {
    record Listener(String name, String protocol, int port, int advertisedPort) {}

    static final String CLUSTER_ID = "ZnJlc2hldC10ZXN0aW5nMQ";
    static final String HEAP = "-Xmx512m";

    private static final int LINKS = 8;

    static KafkaConfig onFreePorts() {
        List<Listener> listeners = IntStream.range(0, LINKS)
                .mapToObj(i -> new Listener("LINK" + i, "PLAINTEXT", Ports.free(), Ports.free()))
                .toList();
        return new KafkaConfig(Ports.free(), Ports.free(), listeners, List.of());
    }

    static List<String> formatArguments(String propertiesFile) {
        return List.of("format", "--ignore-formatted", "-t", CLUSTER_ID, "-c", propertiesFile);
    }

    List<Listener> clientListeners() {
        return Stream.concat(Stream.of(new Listener("DIRECT", "PLAINTEXT", port, port)), otherListeners.stream())
                .toList();
    }

    String properties(String bindAddress, String dataDirectory) {
        String controller = Ports.hostAndPort(controllerPort);
        return String.join(
                "\n",
                "process.roles=broker,controller",
                "node.id=1",
                "log.dirs=" + dataDirectory,
                "controller.quorum.voters=1@" + controller,
                "controller.listener.names=CONTROLLER",
                "inter.broker.listener.name=DIRECT",
                "listeners=CONTROLLER://" + controller + "," + each(it -> "://" + bindAddress + ":" + it.port()),
                "advertised.listeners=" + each(it -> "://" + Ports.hostAndPort(it.advertisedPort())),
                "listener.security.protocol.map=CONTROLLER:PLAINTEXT," + each(it -> ":" + it.protocol()),
                "auto.create.topics.enable=false",
                "offsets.topic.replication.factor=1",
                "offsets.topic.num.partitions=1",
                "transaction.state.log.replication.factor=1",
                "transaction.state.log.min.isr=1",
                "group.initial.rebalance.delay.ms=0",
                "log.cleaner.dedupe.buffer.size=8388608",
                "num.network.threads=2",
                // After a kill, the broker cannot register again until its old session has expired.
                "broker.session.timeout.ms=3000",
                "broker.heartbeat.interval.ms=500",
                String.join("\n", otherSettings),
                "");
    }

    private String each(Function<Listener, String> afterName) {
        return clientListeners().stream()
                .map(listener -> listener.name() + afterName.apply(listener))
                .collect(Collectors.joining(","));
    }
}
