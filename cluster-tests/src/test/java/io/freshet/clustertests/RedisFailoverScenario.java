package io.freshet.clustertests;

import io.freshet.testing.Await;
import io.freshet.testing.SecureRedis;
import io.freshet.testing.Server;
import io.freshet.testing.services.NodeService;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A replica that has missed writes takes its primary's place, with entries that the primary had deleted. */
abstract class RedisFailoverScenario extends FaultScenario {
    private final ReplicatedRedis topology = (ReplicatedRedis) cluster.topology;
    private final List<SecureRedis> pair = List.of(topology.redis.primary(), topology.redis.replica());

    RedisFailoverScenario(Cluster cluster) {
        super(cluster);
    }

    final void failOver(Consumer<Server> how) {
        // An earlier failover has swapped their roles.
        Await.until("one of the pair replicates the other", () -> pair.stream().anyMatch(SecureRedis::isReplicating));
        SecureRedis replica =
                pair.stream().filter(SecureRedis::isReplicating).findAny().orElseThrow();
        SecureRedis primary = pair.get(1 - pair.indexOf(replica));
        topology.awaitReadyToPromote(replica);

        // A row for each reader, since the first read of one repairs its entry.
        Map<NodeService, Row> rows = new LinkedHashMap<>();
        Iterator<Row> replicated = newRowsOn(replica).iterator();
        cluster.nodes.forEach(node -> rows.put(node, replicated.next()));

        faultBegins();
        replica.stopReplicating();
        // It would delete the old entries before anyone could read them.
        ReplicatedRedis.lockOutTheSweeper(replica);
        rows.values().forEach(old -> traffic.write(first, old));
        Await.until("the primary is swept", () -> heldBy(primary, rows.values()).isEmpty());

        topology.redis.detectFailuresQuickly();
        topology.takeDown(primary, how);
        long began = System.nanoTime();
        traffic.write(second, row);
        Await.until("the replica is promoted", replica::isPrimary);
        note("the replica was promoted after %.1f s".formatted((System.nanoTime() - began) / 1e9));
        cluster.nodes.forEach(NodeService::awaitFresh);
        traffic.awaitReadsPastTheBound(row);
        rows.forEach(this::assertOldEntryIsRefused);

        // For a moment the old primary believes that it still is one.
        endFaults();
        Await.until("the old primary follows the new", primary::isReplicating);
    }

    /** Of the new rows that the first node loads, only some belong to the replica's shard. */
    private List<Row> newRowsOn(SecureRedis replica) {
        List<Row> loaded = new ArrayList<>();
        Await.until("the replica holds a new row for each node", () -> {
            List<Row> fresh = database.insert(Row.PLAIN, 12);
            traffic.readAll(first, fresh);
            loaded.addAll(fresh);
            return heldBy(replica, loaded).size() >= cluster.nodes.size();
        });
        return heldBy(replica, loaded);
    }

    private static List<Row> heldBy(SecureRedis server, Collection<Row> rows) {
        // A lock's name is its entry's, a line feed and more. So only the start of the next name ends one.
        String keys = server.run("KEYS", "*}" + Row.PLAIN + ",*") + "\nfreshet:";
        return rows.stream()
                .filter(row -> keys.contains("}" + row.cache() + "," + row.key() + "\nfreshet:"))
                .toList();
    }
}
