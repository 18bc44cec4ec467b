package io.freshet.clustertests;

import io.freshet.testing.Link;
import io.freshet.testing.Server;
import io.freshet.testing.services.NodeService;
import io.freshet.testing.services.PublisherService;
import io.freshet.testing.services.Service;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;

/** Draws overlapping faults from a seed. The seed fixes the faults and their order, but not the traffic. */
final class Mixer {
    /** The system property that holds the seed. */
    static final String SEED = "freshet.faults.seed";

    private static final int AT_ONCE = 3;

    /** Faults that share a part exclude each other. */
    private enum Part {
        NODE,
        PUBLISHER,
        BROKER,
        REDIS,
        DATABASE
    }

    /** A harsh fault takes a service's heap or Redis's entries with it, which would hide a leak from a soak. */
    private record Choice(String name, Set<Part> parts, boolean harsh, Runnable begin) {}

    private final Random random = new Random(seed());
    private final Cluster cluster;
    private final Faults faults;
    private final boolean gentle;

    Mixer(Cluster cluster, Faults faults, boolean gentle) {
        this.cluster = cluster;
        this.faults = faults;
        this.gentle = gentle;
    }

    static long seed() {
        return Long.getLong(SEED, 1);
    }

    /** Begins several faults, one soon after another, lets them last past the bound, and returns their names. */
    List<String> strike() {
        List<Choice> menu = menu(any(cluster.nodes), cluster.activePublisher());
        menu.removeIf(choice -> gentle && choice.harsh);
        List<Choice> chosen = new ArrayList<>();
        while (chosen.size() < AT_ONCE) {
            Choice choice = any(menu);
            chosen.add(choice);
            menu.removeIf(other -> !Collections.disjoint(other.parts, choice.parts));
        }
        for (Choice choice : chosen) {
            choice.begin.run();
            FaultScenario.carryOnFor(Duration.ofMillis(random.nextInt(1500)));
        }
        FaultScenario.carryOnFor(Cluster.BOUND.plusMillis(500 + random.nextInt(2000)));
        return chosen.stream().map(Choice::name).toList();
    }

    private List<Choice> menu(NodeService node, PublisherService active) {
        Server database = cluster.database.server;
        Server redis = cluster.servers.redis();
        Server broker = cluster.servers.kafka();
        Topic topic = new Topic(cluster);
        List<Choice> menu = new ArrayList<>(List.of(
                harsh("kill " + node, () -> faults.kill(node), Part.NODE),
                mild("freeze " + node, () -> faults.freeze(node), Part.NODE),
                mild("exhaust the pool of " + node, () -> faults.exhaustPool(node), Part.NODE, Part.DATABASE),
                harsh("kill the active publisher", () -> faults.kill(active), Part.PUBLISHER),
                mild("freeze the active publisher", () -> faults.freeze(active), Part.PUBLISHER),
                mild("freeze both publishers", () -> cluster.publishers.forEach(faults::freeze), Part.PUBLISHER),
                mild("kill the broker", () -> faults.strike(broker, Server::kill), Part.BROKER),
                mild("freeze the broker", () -> faults.strike(broker, Server::freeze), Part.BROKER),
                mild("delete the topic", topic::delete, Part.BROKER),
                mild("truncate the topic", topic::truncate, Part.BROKER),
                harsh("kill Redis", () -> faults.strike(redis, Server::kill), Part.REDIS),
                mild("freeze Redis", () -> faults.strike(redis, Server::freeze), Part.REDIS),
                harsh("flush Redis", faults::flushRedis, Part.REDIS),
                harsh("starve Redis", faults::starveRedis, Part.REDIS),
                harsh("kill the database", () -> faults.strikeDatabase(database, Server::kill), Part.DATABASE),
                mild("freeze the database", () -> faults.strikeDatabase(database, Server::freeze), Part.DATABASE),
                // A frozen node would keep a write under way for ever, and the restore waits for those.
                harsh("restore the database", () -> faults.loseDatabase(() -> {}), Part.DATABASE, Part.NODE)));
        menu.addAll(brokenLinks(node, node.toString(), Part.NODE));
        menu.addAll(brokenLinks(active, "the active publisher", Part.PUBLISHER));
        return menu;
    }

    private List<Choice> brokenLinks(Service service, String name, Part part) {
        Route route = any(List.of(Route.values()));
        String link = name + "'s link to " + route.name().toLowerCase(Locale.ROOT);
        return List.of(
                mild("cut " + link, () -> faults.breakLink(service, route, Link::cut), part),
                mild("silence " + link, () -> faults.breakLink(service, route, Link::silence), part));
    }

    private static Choice harsh(String name, Runnable begin, Part... parts) {
        return new Choice(name, Set.of(parts), true, begin);
    }

    private static Choice mild(String name, Runnable begin, Part... parts) {
        return new Choice(name, Set.of(parts), false, begin);
    }

    private <T> T any(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }
}
