package io.freshet.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.ConnectException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What each fault does to a real client, on whichever backend is chosen. */
abstract class ServerContract {
    /** One client of the server. */
    interface Client extends AutoCloseable {
        /** Stores a value so that it survives a crash. */
        void write(String value) throws Exception;

        /** Asks the server for the last value written. */
        String read() throws Exception;
    }

    abstract Server server();

    abstract Client connect() throws Exception;

    abstract Client connect(Link link) throws Exception;

    @AfterEach
    void mend() {
        server().thaw();
        server().start();
    }

    @Test
    void stopsEvenWhenFrozenAndComesBackWithItsData() throws Exception {
        goesDownAndComesBack("stopped", server()::stop);
    }

    @Test
    void diesEvenWhenFrozenAndComesBackWithItsData() throws Exception {
        goesDownAndComesBack("killed", server()::kill);
    }

    @Test
    void answersNothingWhileFrozen() throws Exception {
        try (Client client = connect()) {
            client.write("frozen");
            server().freeze();
            CompletableFuture<String> read = startHangingRead(client);
            server().thaw();
            assertThat(read.get(30, TimeUnit.SECONDS)).isEqualTo("frozen");
        }
    }

    @Test
    void aSilentLinkStallsOnlyItsOwnClient() throws Exception {
        try (Link link = server().link();
                Client linked = connect(link);
                Client direct = connect()) {
            linked.write("silent");
            link.silence();
            CompletableFuture<String> read = startHangingRead(linked);
            assertThat(direct.read()).isEqualTo("silent");
            link.restore();
            assertThat(read.get(30, TimeUnit.SECONDS)).isEqualTo("silent");
        }
    }

    @Test
    void aCutLinkRefusesOnlyItsOwnClient() throws Exception {
        try (Link link = server().link();
                Client direct = connect()) {
            link.cut();
            assertRefused(link.port());
            direct.write("cut");
            link.restore();
            try (Client linked = connect(link)) {
                assertThat(linked.read()).isEqualTo("cut");
            }
        }
    }

    @SuppressWarnings("AddressSelection")
    static void assertRefused(int port) {
        assertThatThrownBy(() -> new Socket(Ports.HOST, port).close()).isInstanceOf(ConnectException.class);
    }

    private void goesDownAndComesBack(String value, Runnable fault) throws Exception {
        try (Client client = connect()) {
            client.write(value);
            server().freeze();
            fault.run();
        }
        assertRefused(server().port());
        server().start();
        try (Client client = connect()) {
            assertThat(client.read()).isEqualTo(value);
        }
    }

    private static CompletableFuture<String> startHangingRead(Client client) {
        CompletableFuture<String> read = new CompletableFuture<>();
        new Thread(() -> {
                    try {
                        read.complete(client.read());
                    } catch (Exception e) {
                        read.completeExceptionally(e);
                    }
                })
                .start();
        await().during(Duration.ofMillis(400)).until(() -> !read.isDone());
        return read;
    }
}
