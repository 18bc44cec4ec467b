package io.freshet.redis;

import io.freshet.MisconfigurationException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The servers that know the topology. One is asked until it fails or is doubted. For one thread at a time. */
final class Informants implements AutoCloseable {

    private final Connector connector;
    private final RedisURI access;
    private final List<Address> configured;

    /** The first is the one in use. */
    private final Deque<Address> turns;

    private @Nullable StatefulRedisConnection<String, String> connection;

    /** All are reached with the first one's credentials. */
    Informants(Connector connector, List<RedisURI> servers) {
        this.connector = connector;
        this.access = servers.get(0);
        this.configured = servers.stream().map(Address::of).toList();
        this.turns = new ArrayDeque<>(configured);
    }

    /** Returns the first answer. If there is none, it throws a refusal in preference to an outage. */
    <T> T ask(boolean doubted, BiFunction<Address, RedisCommands<String, String>, T> question) {
        if (doubted && turns.size() > 1) {
            next();
        }
        RuntimeException failure = null;
        for (int left = turns.size(); ; left--) {
            Address server = turns.getFirst();
            try {
                if (connection == null) {
                    connection = connector.connect(server, access, StringCodec.UTF8);
                }
                return question.apply(server, connection.sync());
            } catch (RuntimeException e) {
                next();
                if (!(failure instanceof MisconfigurationException)) {
                    failure = Refusals.explain(server, e);
                }
                if (left == 1 || Thread.currentThread().isInterrupted()) {
                    throw failure;
                }
            }
        }
    }

    /** From now on these take turns with the configured servers, which may all be retired one day. */
    void learn(Collection<Address> members) {
        Address inUse = turns.removeFirst();
        turns.removeIf(server -> !configured.contains(server) && !members.contains(server));
        turns.addFirst(inUse);
        members.stream().filter(server -> !turns.contains(server)).forEach(turns::addLast);
    }

    private void next() {
        close();
        turns.addLast(turns.removeFirst());
    }

    @Override
    public void close() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }
}
