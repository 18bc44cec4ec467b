package io.freshet.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.freshet.testing.SecureRedis;
import io.freshet.testing.Servers;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Two nodes on a server that tests may reconfigure. Each test also shows that the advised rights suffice. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OnOwnRedis {

    SecureRedis server;
    RedisCommands<byte[], byte[]> admin;
    Client a;
    Client b;

    private Connector connector;

    @BeforeAll
    void start() {
        assumeTrue(Servers.areLocal());
        server = SecureRedis.start(Client.CERTIFICATE);
        Client.admit(server);
        server.setUser("tester", "secret", "~* +@all");
        connector = new Connector(Client.SSL);
        var access = Client.uri(server, "tester");
        admin = connector
                .connect(Address.of(access), access, ByteArrayCodec.INSTANCE)
                .sync();
        a = new Client(server, false);
        b = new Client(server, false);
    }

    @AfterEach
    void reset() {
        admin.configSet("maxmemory", "0");
        admin.replicaofNoOne();
        admin.flushall();
        a.checkShards();
        b.checkShards();
        assertThat(admin.aclLog()).as("refused commands").isEmpty();
    }

    @AfterAll
    void stop() {
        if (server != null) {
            a.close();
            b.close();
            connector.close();
            server.close();
        }
    }

    void mark(String key, long since, long through) {
        admin.set(
                Client.NAMES.mark(Client.place(key).bucket()),
                ByteBuffer.allocate(16).putLong(since).putLong(through).array());
    }
}
