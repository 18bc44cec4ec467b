package io.freshet.redis;

import io.freshet.FreshetException;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The owners of the buckets' slots, by {@code CLUSTER SLOTS}, which names each server as it wants to be reached. */
record ClusterTopology(Informants nodes) implements Topology {

    /** A range is its first slot, its last slot, its primary and then its replicas. */
    private static final int PRIMARY = 2;

    @Override
    public Map<Integer, Address> primaries(boolean doubted) {
        return nodes.ask(doubted, this::primaries);
    }

    private Map<Integer, Address> primaries(Address asked, RedisCommands<String, String> commands) {
        Map<Integer, Address> primaries = new HashMap<>();
        Set<Address> members = new HashSet<>();
        for (Object each : commands.clusterSlots()) {
            List<?> range = (List<?>) each;
            range.subList(PRIMARY, range.size()).forEach(server -> members.add(address(server, asked)));
            for (int bucket = 0; bucket < RedisKeys.BUCKETS; bucket++) {
                int slot = RedisKeys.slot(bucket);
                if (number(range.get(0)) <= slot && slot <= number(range.get(1))) {
                    primaries.put(bucket, address(range.get(PRIMARY), asked));
                }
            }
        }
        if (primaries.isEmpty()) {
            throw new FreshetException("Redis at " + asked + " knows no owner of Freshet's slots");
        }
        nodes.learn(members);
        return primaries;
    }

    /** A server without a host is on the host that was asked. */
    private static Address address(Object server, Address asked) {
        List<?> fields = (List<?>) server;
        String host = fields.get(0) instanceof String named && !named.isEmpty() ? named : asked.host();
        return new Address(host, number(fields.get(1)));
    }

    private static int number(Object field) {
        return ((Number) field).intValue();
    }

    @Override
    public void close() {
        nodes.close();
    }
}
