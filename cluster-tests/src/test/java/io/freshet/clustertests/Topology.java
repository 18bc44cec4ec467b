package io.freshet.clustertests;

import io.freshet.testing.Link;
import io.freshet.testing.Server;
import io.freshet.testing.Servers;
import io.freshet.testing.services.Service;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A cluster's servers, and how each service reaches them. This is the plain one: a database, a Redis and a broker,
 * with a link of its own from each service to each. Subclasses replace a part.
 */
class Topology implements AutoCloseable {
    final Servers servers = Servers.start();
    final Database database = new Database(servers);

    private final Map<Route, Map<String, Link>> links = new EnumMap<>(Route.class);
    private final Set<Server> linked = new LinkedHashSet<>();

    final Map<String, String> connectionsOf(String service) {
        Map<String, String> settings = new HashMap<>(toDatabase(service));
        settings.putAll(toRedis(service));
        settings.putAll(toKafka(service));
        return settings;
    }

    Map<String, String> toDatabase(String service) {
        Link link = open(service, Route.DATABASE, database.server);
        return dataSource(database.server.jdbcUrl(database.name(), link), database.serviceUser());
    }

    final Map<String, String> dataSource(String url, String user) {
        return Map.of(
                "spring.datasource.url",
                url,
                "spring.datasource.username",
                user,
                "spring.datasource.password",
                database.server.password());
    }

    Map<String, String> toRedis(String service) {
        return Map.of("spring.data.redis.url", servers.redis().uri(open(service, Route.REDIS, servers.redis())));
    }

    Map<String, String> toKafka(String service) {
        Link link = open(service, Route.KAFKA, servers.kafka());
        return Map.of("spring.kafka.bootstrap-servers", servers.kafka().bootstrapServers(link));
    }

    Map<String, String> environmentOf(String service) {
        return Map.of();
    }

    String bootstrapServers() {
        return servers.kafka().bootstrapServers();
    }

    RedisContents redisContents() {
        RedisURI uri = RedisURI.create(servers.redis().uri());
        return new RedisContents(ClientOptions.create(), () -> List.of(uri));
    }

    private Link open(String service, Route route, Server server) {
        Link link = server.link();
        links.computeIfAbsent(route, first -> new HashMap<>()).put(service, link);
        linked.add(server);
        return link;
    }

    final Link link(Service service, Route route) {
        return links.get(route).get(service.toString());
    }

    /** Ends every fault of a link or a server. */
    void mend() {
        links.values().forEach(byService -> byService.values().forEach(Link::restore));
        linked.forEach(Topology::revive);
    }

    static void revive(Server server) {
        server.thaw();
        server.start();
    }

    @Override
    public void close() {
        servers.close();
    }
}
