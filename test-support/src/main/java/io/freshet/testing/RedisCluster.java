package io.freshet.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Three primaries and a replica of the first. It goes on serving the other slots while a primary is down. */
public record RedisCluster(List<SecureRedis> servers) implements FailoverRedis {
    private static final int PRIMARIES = 3;
    private static final int SLOTS = 16_384;

    public static RedisCluster start(Certificate certificate) {
        return start(certificate, server -> {});
    }

    /** Prepares each server before the others hear of it. */
    public static RedisCluster start(Certificate certificate, Consumer<SecureRedis> prepare) {
        List<SecureRedis> servers = new ArrayList<>();
        for (int i = 0; i <= PRIMARIES; i++) {
            int busPort = Ports.free();
            SecureRedis server = SecureRedis.start(
                    certificate,
                    "cluster-enabled yes",
                    "tls-cluster yes",
                    "cluster-port " + busPort,
                    "cluster-require-full-coverage no",
                    "cluster-replica-validity-factor 0",
                    // Gossip is as frequent as this is short.
                    "cluster-node-timeout 2000");
            prepare.accept(server);
            server.order("CLUSTER", "SET-CONFIG-EPOCH", i + 1);
            if (i < PRIMARIES) {
                server.order("CLUSTER", "ADDSLOTSRANGE", i * SLOTS / PRIMARIES, (i + 1) * SLOTS / PRIMARIES - 1);
            }
            servers.forEach(earlier -> earlier.order("CLUSTER", "MEET", Ports.HOST, server.port(), busPort));
            servers.add(server);
        }
        RedisCluster cluster = new RedisCluster(List.copyOf(servers));
        cluster.awaitReplica();
        cluster.setNodeTimeout(60_000);
        return cluster;
    }

    private void awaitReplica() {
        String primary = primary().run("CLUSTER", "MYID");
        Await.until(
                "the replica knows its primary",
                () -> replica().run("CLUSTER", "REPLICATE", primary).equals("OK"));
        Await.until("the replica has the data", replica()::isReplicating);
        Await.until(
                "all servers agree",
                () -> servers.stream()
                        .allMatch(server -> Stream.of("cluster_state:ok", "cluster_slots_ok:" + SLOTS)
                                        .allMatch(server.run("CLUSTER", "INFO")::contains)
                                && server.run("CLUSTER", "NODES").contains("slave " + primary)));
    }

    @Override
    public SecureRedis primary() {
        return servers.get(0);
    }

    @Override
    public SecureRedis replica() {
        return servers.get(PRIMARIES);
    }

    @Override
    public void detectFailuresQuickly() {
        setNodeTimeout(2000);
    }

    private void setNodeTimeout(int millis) {
        servers.stream()
                .filter(server -> server.run("PING").equals("PONG"))
                .forEach(server -> server.order("CONFIG", "SET", "cluster-node-timeout", millis));
    }

    /** Moves a slot with its keys, as resharding does, and runs the step while it is on its way. */
    public void moveSlot(int slot, SecureRedis from, SecureRedis to, Runnable meanwhile) {
        String owner = to.run("CLUSTER", "MYID");
        to.order("CLUSTER", "SETSLOT", slot, "IMPORTING", from.run("CLUSTER", "MYID"));
        from.order("CLUSTER", "SETSLOT", slot, "MIGRATING", owner);
        try {
            meanwhile.run();
        } finally {
            moveKeys(from, to, keysIn(slot, from));
            to.order("CLUSTER", "SETSLOT", slot, "NODE", owner);
            from.order("CLUSTER", "SETSLOT", slot, "NODE", owner);
        }
    }

    /** The keys of Freshet's that the server has in the slot. */
    public List<String> keysIn(int slot, SecureRedis server) {
        // Not by lines, since a lock's name holds a line feed.
        return List.of(server.run("CLUSTER", "GETKEYSINSLOT", slot, 10_000).split("\n(?=freshet:)"));
    }

    /** Moves some keys of a slot that is on its way. */
    public void moveKeys(SecureRedis from, SecureRedis to, List<String> keys) {
        List<Object> migrate = new ArrayList<>(List.of("MIGRATE", Ports.HOST, to.port(), "", 0, 30_000));
        migrate.addAll(List.of("AUTH2", SecureRedis.ADMIN, SecureRedis.ADMIN_PASSWORD, "KEYS"));
        migrate.addAll(keys);
        from.order(migrate.toArray());
    }

    @Override
    public void close() {
        servers.forEach(SecureRedis::close);
    }
}
