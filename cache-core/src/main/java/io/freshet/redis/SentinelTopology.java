package io.freshet.redis;

import io.freshet.MisconfigurationException;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.ValueListOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.Map;

/** The one primary that the Sentinels know by a name. */
record SentinelTopology(Informants sentinels, String name) implements Topology {

    @Override
    public Map<Integer, Address> primaries(boolean doubted) {
        return Topology.allAt(sentinels.ask(doubted, this::primary));
    }

    private Address primary(Address sentinel, RedisCommands<String, String> commands) {
        List<String> hostAndPort = commands.dispatch(
                CommandType.SENTINEL,
                new ValueListOutput<>(StringCodec.UTF8),
                new CommandArgs<>(StringCodec.UTF8)
                        .add("get-master-addr-by-name")
                        .add(name));
        if (hostAndPort.size() != 2) {
            throw new MisconfigurationException(
                    "The Sentinel at " + sentinel + " knows no primary called " + name + ".",
                    "Correct spring.data.redis.sentinel.master.");
        }
        return new Address(hostAndPort.get(0), Integer.parseInt(hostAndPort.get(1)));
    }

    @Override
    public void close() {
        sentinels.close();
    }
}
