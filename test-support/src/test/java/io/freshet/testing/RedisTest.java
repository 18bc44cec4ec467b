package io.freshet.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import org.junit.jupiter.api.Test;

class RedisTest extends ServerContract {
    private final Redis redis = Servers.shared().redis();

    @Override
    Server server() {
        return redis;
    }

    @Override
    Session connect() throws IOException {
        return new Session(redis.uri());
    }

    @Override
    Session connect(Link link) throws IOException {
        return new Session(redis.uri(link));
    }

    @Test
    void rollsBackToTheLastSnapshot() throws IOException {
        try (Session session = connect()) {
            session.write("saved");
            redis.flush();
            assertThat(session.send("DBSIZE")).isEqualTo(":0");
            session.send("SET note unsaved");
        }
        redis.kill();
        redis.start();
        try (Session session = connect()) {
            assertThat(session.read()).isEqualTo("saved");
        }
    }

    final class Session implements Client {
        private final Socket socket = new Socket();
        private final BufferedReader replies;

        Session(String uri) throws IOException {
            socket.connect(Ports.address(URI.create(uri).getPort()));
            replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        }

        @Override
        public void write(String value) throws IOException {
            send("SET note " + value);
            redis.snapshot();
        }

        @Override
        public String read() throws IOException {
            assertThat(send("GET note")).matches("\\$\\d+");
            return replies.readLine();
        }

        String send(String command) throws IOException {
            socket.getOutputStream().write((command + "\r\n").getBytes(UTF_8));
            return replies.readLine();
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
