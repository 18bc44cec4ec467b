package io.freshet.clustertests;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.checker.Availability.Outage;
import io.freshet.testing.Await;
import io.freshet.testing.JavaProcess;
import io.freshet.testing.Link;
import io.freshet.testing.Redis;
import io.freshet.testing.Server;
import io.freshet.testing.services.Meters;
import io.freshet.testing.services.NodeService;
import io.freshet.testing.services.Service;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Causes faults, shows that they took hold, and tells the checker which failures they excuse. For the test's thread. */
final class Faults {
    /** HikariCP's longest pause between attempts to connect. */
    private static final Duration POOL_BACK_OFF = Duration.ofSeconds(5);

    /** Of a node's connections to the database. */
    private static final int POOL_SIZE = 16;

    private final Cluster cluster;
    private final Traffic traffic;
    private final Database database;
    private final List<Fault> begun = new ArrayList<>();
    private final Map<Service, Fault> killed = new HashMap<>();
    private final Set<Service> down = ConcurrentHashMap.newKeySet();
    private final Map<Outage, Long> backAt = new HashMap<>();

    Faults(Cluster cluster, Traffic traffic) {
        this.cluster = cluster;
        this.traffic = traffic;
        database = cluster.database;
    }

    /** Any thread may ask. */
    boolean isUp(NodeService node) {
        return !down.contains(node);
    }

    Fault kill(Service service) {
        Runnable back = takeDown(service, JavaProcess::kill);
        Fault fault = new Fault(() -> {
            service.process().start();
            traffic.pace.easeOffDuring(service::awaitReady);
            back.run();
        });
        killed.put(service, fault);
        return fault;
    }

    Fault freeze(Service service) {
        Runnable back = takeDown(service, JavaProcess::freeze);
        return endedBy(() -> {
            service.process().thaw();
            back.run();
        });
    }

    private Runnable takeDown(Service service, Consumer<JavaProcess> how) {
        Outage outage = cluster.availability.nodeDown(service.toString(), System.nanoTime());
        down.add(service);
        how.accept(service.process());
        return () -> {
            outage.end(System.nanoTime());
            down.remove(service);
        };
    }

    /** For Redis or a broker, whose faults excuse nothing. */
    Fault strike(Server server, Consumer<Server> how) {
        how.accept(server);
        return endedBy(() -> traffic.pace.easeOffDuring(() -> Topology.revive(server)));
    }

    /** For the database, or the pooler before it. */
    Fault strikeDatabase(Server server, Consumer<Server> how) {
        Outage outage = cluster.availability.databaseDown(System.nanoTime());
        how.accept(server);
        return databaseOutage(outage, () -> Topology.revive(server));
    }

    Fault breakLink(Service service, Route route, Consumer<Link> how) {
        Link link = cluster.topology.link(service, route);
        if (route != Route.DATABASE) {
            how.accept(link);
            return endedBy(link::restore);
        }
        Outage outage = cluster.availability.databaseDownFor(service.toString(), System.nanoTime());
        how.accept(link);
        return databaseOutage(outage, link::restore);
    }

    private Fault databaseOutage(Outage outage, Runnable remedy) {
        return endedBy(() -> {
            remedy.run();
            backAt.put(outage, System.nanoTime());
        });
    }

    /** The database's faults excuse failures until every node has reached it again, and for one pause of a pool. */
    void poolsReconnected() {
        backAt.forEach((outage, back) -> outage.end(Math.max(System.nanoTime(), back + POOL_BACK_OFF.toNanos())));
        backAt.clear();
    }

    /** Takes a backup, runs the step, and kills the database. It comes back from that backup. */
    Fault loseDatabase(Runnable meanwhile) {
        List<Row> rows = new ArrayList<>(traffic.watched());
        cluster.stock.values().forEach(rows::addAll);
        Map<Row, Long> backup = traffic.withoutWrites(() -> {
            // The server is frozen while its files are copied.
            Outage copying = cluster.availability.databaseDown(System.nanoTime());
            database.server.backUp();
            copying.end(System.nanoTime() + POOL_BACK_OFF.toNanos());
            return database.revisions(rows);
        });
        meanwhile.run();
        Await.until("the backup is out of date", () -> !database.revisions(rows).equals(backup));

        Outage outage = cluster.availability.databaseDown(System.nanoTime());
        database.server.kill();
        return databaseOutage(
                outage,
                () -> traffic.withoutWrites(() -> {
                    cluster.history.beginRestore(backup);
                    database.server.restoreBackup();
                    database.server.start();
                    cluster.history.stored(backup, System.nanoTime());
                    return assertThat(database.revisions(rows))
                            .as("the restored rows")
                            .isEqualTo(backup);
                }));
    }

    /** More writes than the node has connections wait for a row that is locked. */
    Fault exhaustPool(NodeService node) {
        Row locked = database.insert(Row.PLAIN);
        Outage outage = cluster.availability.databaseDownFor(node.toString(), System.nanoTime());
        RowLock lock = new RowLock(database, locked);
        List<Loop> waiters = new ArrayList<>();
        for (int i = 0; i < 2 * POOL_SIZE; i++) {
            waiters.add(new Loop(Duration.ofMillis(100), () -> node.patch(locked.cache(), locked.key(), Row.json(-1))));
        }
        Fault fault = endedBy(() -> {
            lock.close();
            Loop.closeAll(waiters);
            outage.end(System.nanoTime());
        });
        Await.until(node + " has no connection left", () -> {
            Meters meters = node.meters();
            return meters.get("hikaricp_connections_active") >= POOL_SIZE
                    && meters.get("hikaricp_connections_pending") > 0;
        });
        return fault;
    }

    void flushRedis() {
        long keys = cluster.redisContents.keys();
        cluster.servers.redis().flush();
        assertThat(cluster.redisContents.keys()).as("keys after the flush").isLessThan(keys);
    }

    /** Redis is left too little memory for its entries, and evicts at random, marks included. */
    Fault starveRedis() {
        Redis redis = cluster.servers.redis();
        RedisContents contents = cluster.redisContents;
        long evicted = contents.statistic("evicted_keys");
        Fault fault = endedBy(() -> redis.configure("maxmemory", 0));
        redis.configure("maxmemory-policy", "allkeys-random");
        // Clients' buffers count too, and come and go.
        Await.until("Redis has evicted keys", () -> {
            redis.configure("maxmemory", contents.statistic("used_memory") - contents.keys() * 100);
            return contents.statistic("evicted_keys") > evicted;
        });
        return fault;
    }

    private Fault endedBy(Runnable remedy) {
        Fault fault = new Fault(remedy);
        begun.add(fault);
        return fault;
    }

    /** The killed start last, since they need the database, and side by side. */
    void endAll() {
        begun.forEach(Fault::end);
        begun.clear();
        killed.keySet().forEach(service -> service.process().start());
        killed.values().forEach(Fault::end);
        killed.clear();
    }
}
