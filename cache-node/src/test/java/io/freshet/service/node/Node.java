package io.freshet.service.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.freshet.Freshet;
import io.freshet.testing.Servers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.springframework.context.ConfigurableApplicationContext;

/** A cache-node in this JVM, and a client for it. Headers are given as name, value, name, value. */
final class Node implements AutoCloseable {

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final ConfigurableApplicationContext context;
    private final int port;

    Node(Map<String, String> settings) {
        context = CacheNode.start(settings.entrySet().stream()
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toArray(String[]::new));
        port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    /** For a node in a namespace of its own, without caches. */
    static Map<String, String> settings(String database) {
        Map<String, String> settings = Servers.shared().springProperties(database);
        settings.put("server.address", "127.0.0.1");
        settings.put("server.port", "0");
        settings.put("server.shutdown", "immediate");
        settings.put("freshet.namespace", "n" + UUID.randomUUID().toString().substring(0, 8));
        settings.put("freshet.initialize", "true");
        settings.put("freshet.api-keys.write", "write-key");
        return settings;
    }

    static String encode(String key) {
        return URLEncoder.encode(key, UTF_8).replace("+", "%20");
    }

    /** The path of an entry, below {@code /v1/caches}. */
    static String entry(String cache, Object key) {
        return cache + "/entries/" + encode(key.toString());
    }

    Node awaitFresh() {
        Freshet freshet = context.getBean(Freshet.class);
        await().atMost(Duration.ofSeconds(30))
                .until(() -> freshet.freshness().applied() != null
                        && !freshet.freshness().degraded());
        return this;
    }

    Reply get(String path, String... headers) {
        return send("GET", path, "", headers);
    }

    /** Reads until the answer comes from L1. A write keeps its keys out of there until it is back from the log. */
    Reply cached(String path) {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> get(path), reply -> reply.source().equals("l1"));
    }

    /** Reads what a write, perhaps on another node, has left. */
    Reply getAfter(Reply write, String path) {
        return get(path, "Freshet-Min-Version", write.header("Freshet-Version"));
    }

    Reply put(String path, String body, String... headers) {
        return send("PUT", path, body, headers);
    }

    Reply patch(String path, String body, String... headers) {
        return send("PATCH", path, body, headers);
    }

    Reply delete(String path, String... headers) {
        return send("DELETE", path, "", headers);
    }

    Reply invalidate(String cache, String body) {
        return send("POST", cache + "/invalidations", body);
    }

    Reply send(String method, String path, String body, String... headers) {
        return send(method, path, BodyPublishers.ofString(body), headers);
    }

    Reply send(String method, String path, BodyPublisher body, String... headers) {
        HttpRequest.Builder request = request("/v1/caches/" + path, "write-key").method(method, body);
        return exchange(headers.length == 0 ? request : request.headers(headers));
    }

    /** A request for any path, with any API key or none. */
    Reply as(String apiKey, String method, String path, String body) {
        return exchange(request(path, apiKey).method(method, BodyPublishers.ofString(body)));
    }

    /** Sends what an HTTP client would refuse to, and returns the whole answer. */
    String raw(String requestLine, String rest) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(10_000);
            String head = " HTTP/1.1\r\nHost: node\r\nConnection: close\r\nAuthorization: bearer write-key\r\n";
            socket.getOutputStream().write((requestLine + head + rest).getBytes(UTF_8));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private HttpRequest.Builder request(String path, String apiKey) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Duration.ofSeconds(30));
        return apiKey == null ? request : request.header("Authorization", "Bearer " + apiKey);
    }

    private static Reply exchange(HttpRequest.Builder request) {
        try {
            return new Reply(HTTP.send(request.build(), BodyHandlers.ofString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
