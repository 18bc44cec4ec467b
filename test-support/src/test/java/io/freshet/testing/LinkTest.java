package io.freshet.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LinkTest {
    private static final int QUIET_MILLIS = 200;

    private final ServerSocket target = new ServerSocket();
    private final Link link;

    LinkTest() throws IOException {
        target.bind(Ports.address(Ports.free()));
        link = Link.to(target.getLocalPort());
    }

    @AfterEach
    void close() throws IOException {
        link.close();
        target.close();
    }

    @Test
    void aCutClosesBothEndsEvenDuringASilence() throws IOException {
        try (Socket client = connect();
                Socket server = target.accept()) {
            link.silence();
            link.cut();
            assertThat(client.getInputStream().read()).isEqualTo(-1);
            assertThat(server.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void aSilenceHoldsBackBytesAndTheClose() throws IOException {
        try (Socket client = connect()) {
            try (Socket server = target.accept()) {
                link.silence();
                server.getOutputStream().write(7);
            }
            client.setSoTimeout(QUIET_MILLIS);
            assertThatThrownBy(client.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
            link.restore();
            client.setSoTimeout(0);
            assertThat(client.getInputStream().readAllBytes()).containsExactly(7);
        }
    }

    @Test
    void aNewConnectionReachesTheServerOnlyAfterTheSilence() throws IOException {
        link.silence();
        try (Socket client = connect()) {
            client.getOutputStream().write(7);
            target.setSoTimeout(QUIET_MILLIS);
            assertThatThrownBy(target::accept).isInstanceOf(SocketTimeoutException.class);
            link.restore();
            target.setSoTimeout(0);
            try (Socket server = target.accept()) {
                assertThat(server.getInputStream().read()).isEqualTo(7);
            }
        }
    }

    @Test
    void keepsItsPortThroughManyCuts() throws IOException {
        for (int i = 0; i < 50; i++) {
            link.cut();
            ServerContract.assertRefused(link.port());
            link.restore();
            try (Socket client = connect();
                    Socket server = target.accept()) {
                client.getOutputStream().write(i);
                assertThat(server.getInputStream().read()).isEqualTo(i);
            }
        }
    }

    @Test
    void aClosedLinkStaysClosed() {
        link.close();
        assertThatThrownBy(link::restore).hasMessage("The link is closed");
        ServerContract.assertRefused(link.port());
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket();
        socket.connect(Ports.address(link.port()));
        return socket;
    }
}
