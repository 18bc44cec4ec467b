package io.freshet.clustertests;

import io.freshet.Version;
import io.freshet.checker.Availability;
import io.freshet.checker.History;
import io.freshet.checker.Violations;
import io.freshet.testing.Await;
import io.freshet.testing.Link;
import io.freshet.testing.Servers;
import io.freshet.testing.services.Deployment;
import io.freshet.testing.services.NodeService;
import io.freshet.testing.services.PublisherService;
import io.freshet.testing.services.Service;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Three nodes and two publishers on servers of their own, and the history of their clients. One cluster runs at a time.
 * Tests share it, one after another, until one asks for another topology.
 */
final class Cluster {
    /** The default of max-staleness, which the configuration leaves alone. */
    static final Duration BOUND = Duration.ofSeconds(2);

    static final String NAMESPACE = "cluster";

    private static Cluster running;

    final Topology topology;
    final Servers servers;
    final Database database;
    final RedisContents redisContents;
    final Deployment deployment;
    final List<NodeService> nodes;
    final List<PublisherService> publishers;

    final Violations violations = new Violations();
    final History<Row> history = new History<>(BOUND, violations);
    final Availability availability = new Availability(violations);

    /** The rows of the {@link Workload}, by cache. */
    final Map<String, List<Row>> stock;

    private Cluster(Topology topology) {
        this.topology = topology;
        servers = topology.servers;
        database = topology.database;
        redisContents = topology.redisContents();
        stock = Map.of(Row.PLAIN, database.insert(Row.PLAIN, 1600), Row.CAPTURED, database.insert(Row.CAPTURED, 400));
        deployment = new Deployment(topology.connectionsOf("others"), settings());
        publishers = Stream.of("publisher-1", "publisher-2")
                .map(name ->
                        deployment.launchPublisher(name, topology.connectionsOf(name), topology.environmentOf(name)))
                .toList();
        nodes = Stream.of("node-1", "node-2", "node-3")
                .map(name -> deployment.launchNode(name, overrides(name), topology.environmentOf(name)))
                .toList();
    }

    /** One node goes by the log alone, since a hint would hide an invalidation that the log has lost. */
    private Map<String, String> overrides(String node) {
        Map<String, String> overrides = new HashMap<>(topology.connectionsOf(node));
        overrides.put("freshet.hints", Boolean.toString(!node.equals("node-3")));
        return overrides;
    }

    private static Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        settings.put("freshet.namespace", NAMESPACE);
        settings.put("freshet.initialize", "true");
        settings.put("freshet.publisher.enabled", "false");
        // Expiry must not hide a lost invalidation, nor a trigger stand in for a node's own, nor the auditor repair it.
        settings.put("freshet.defaults.ttl", "24h");
        settings.put("freshet.defaults.capture", "none");
        settings.put("freshet.defaults.audit", "false");
        settings.put("freshet.caches.item.table", Row.PLAIN);
        settings.put("freshet.caches.captured.table", Row.CAPTURED);
        settings.put("freshet.caches.captured.capture", "trigger");
        if (Database.isPostgres()) {
            settings.put("freshet.caches.gated.table", Row.GATED);
        }
        return settings;
    }

    static Cluster shared() {
        return on(Topology.class, Topology::new);
    }

    static synchronized <T extends Topology> Cluster on(Class<T> kind, Supplier<T> topology) {
        if (running != null && running.topology.getClass() != kind) {
            discard();
        }
        if (running == null) {
            running = new Cluster(topology.get());
            running.revive();
            running.awaitHealth();
        }
        return running;
    }

    /** The next test gets a new cluster. */
    static synchronized void discard() {
        if (running != null) {
            running.services().forEach(Service::close);
            running.topology.close();
            running = null;
        }
    }

    List<Service> services() {
        return Stream.<Service>concat(publishers.stream(), nodes.stream()).toList();
    }

    Link kafkaLink(Service service) {
        return topology.link(service, Route.KAFKA);
    }

    /** Ends every fault. Only the dead are started: whatever lives must recover by itself. */
    void revive() {
        topology.mend();
        for (Service service : services()) {
            service.process().thaw();
            service.process().start();
        }
        services().forEach(Service::awaitReady);
    }

    void awaitHealth() {
        activePublisher();
        nodes.forEach(NodeService::awaitFresh);
        nodes.forEach(node ->
                Await.until(node + " reaches the database", () -> node.health().succeeded()));
        awaitCaughtUp();
    }

    /** Waits until exactly one publisher calls itself active. */
    PublisherService activePublisher() {
        List<PublisherService> active = new ArrayList<>();
        Await.until("exactly one publisher is active", () -> {
            active.clear();
            publishers.stream().filter(PublisherService::isActive).forEach(active::add);
            return active.size() == 1;
        });
        return active.get(0);
    }

    PublisherService standbyOf(PublisherService active) {
        return publishers.get(1 - publishers.indexOf(active));
    }

    /** Waits until every node has applied every write so far, in whichever log is the last. */
    void awaitCaughtUp() {
        AtomicReference<Version> claimed = new AtomicReference<>(database.claimed());
        Await.until("every node has caught up with the log", () -> {
            Version covering = new Version(claimed.get().logId(), claimed.get().number() + 1);
            if (nodes.stream().allMatch(node -> hasApplied(node, covering))) {
                return true;
            }
            Version now = database.claimed();
            if (now.logId() != covering.logId()) {
                claimed.set(now);
            }
            return false;
        });
    }

    void awaitApplied(Version version) {
        nodes.forEach(node -> Await.until(node + " has applied " + version, () -> hasApplied(node, version)));
    }

    static boolean hasApplied(NodeService node, Version version) {
        String text = node.ownHealth().member("applied");
        if (text.equals("none")) {
            return false;
        }
        Version applied = Version.parse(text);
        return applied.logId() == version.logId() && applied.number() >= version.number();
    }

    Map<String, Object> kafkaConnection() {
        return Map.of("bootstrap.servers", topology.bootstrapServers());
    }
}
