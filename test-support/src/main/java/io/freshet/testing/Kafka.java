package io.freshet.testing;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.HexFormat;

/** A KRaft broker that does not create topics by itself. Thread-safe. */
public final class Kafka extends ManagedServer {
    // Length 10, API key 18, version 0, correlation id 1, no client id.
    private static final String API_VERSIONS_REQUEST = "0000000a" + "0012" + "0000" + "00000001" + "ffff";

    private final KafkaConfig config;

    Kafka(KafkaConfig config, Backend backend) {
        super("Kafka", config.port(), backend.kafka(config));
        this.config = config;
    }

    public String bootstrapServers() {
        return Ports.hostAndPort(port());
    }

    /** A client that bootstraps from here uses the link for everything. */
    public String bootstrapServers(Link link) {
        return Ports.hostAndPort(portOf(link));
    }

    /** Eight links can be open at once. A closed link's port goes to a later one, so close its clients too. */
    @Override
    public synchronized Link link() {
        for (KafkaConfig.Listener listener : config.otherListeners()) {
            if (!hasLinkOn(listener.advertisedPort())) {
                return openLink(listener.advertisedPort(), listener.port());
            }
        }
        throw new IllegalStateException(
                "All " + config.otherListeners().size() + " links to Kafka are open. Close one first.");
    }

    /** The broker answers on its client listeners only once it has recovered and is unfenced. */
    @Override
    void probe() throws IOException {
        try (Socket socket = connect(2000)) {
            socket.getOutputStream().write(HexFormat.of().parseHex(API_VERSIONS_REQUEST));
            DataInputStream reply = new DataInputStream(socket.getInputStream());
            reply.readFully(new byte[Integer.BYTES]);
        }
    }
}
