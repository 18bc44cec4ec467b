package io.freshet.service.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.freshet.Freshet;
import io.freshet.Version;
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
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.awaitility.core.ConditionFactory;
import org.springframework.context.ConfigurableApplicationContext;

/** A cache-node in this JVM, and a client for it. Headers are given as name, value, name, value. */
final class Node implements AutoCloseable {

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static final ConditionFactory QUICKLY =
            await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(5));

    /** The latest write's round in each log, whichever node took it. */
    private static final Map<Long, Long> WRITTEN = new ConcurrentHashMap<>();

    private final ConfigurableApplicationContext context;
    private final int port;

    Node(Map<String, String> settings) {
        context = CacheNode.start(settings.entrySet().stream()
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toArray(String[]::new));
        port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    /** For a node in a namespace of its own, without caches. */
    static Map<String, String> settings(Engine engine, String database) {
        Map<String, String> settings = Servers.shared().springProperties(engine.server(), database);
        settings.put("server.address", "127.0.0.1");
        settings.put("server.port", "0");
        settings.put("server.shutdown", "immediate");
        // For an application that reads the same file. The service must ignore it.
        settings.put("spring.cache.type", "none");
        settings.put("freshet.namespace", "n" + UUID.randomUUID().toString().substring(0, 8));
        settings.put("freshet.initialize", "true");
        // Tests change rows in plain SQL to tell a hit from a load.
        settings.put("freshet.defaults.capture", "none");
        settings.put("freshet.defaults.audit", "false");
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

    Freshet freshet() {
        return context.getBean(Freshet.class);
    }

    /** Waits until every write so far is back from the log, so that none can evict an entry later. */
    void settle() {
        QUICKLY.until(
                () -> freshet().freshness().applied(),
                applied -> applied.number() >= WRITTEN.getOrDefault(applied.logId(), 0L));
    }

    Node awaitFresh() {
        Freshet freshet = freshet();
        await().atMost(Duration.ofSeconds(30))
                .until(() -> freshet.freshness().applied() != null
                        && !freshet.freshness().degraded());
        return this;
    }

    Reply get(String path, String... headers) {
        return send("GET", path, "", headers);
    }

    /** Brings an entry into L1, where it stays until the next write. */
    Reply cached(String path) {
        settle();
        return QUICKLY.until(() -> get(path), reply -> reply.source().equals("l1"));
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
            HttpResponse<String> response = HTTP.send(request.build(), BodyHandlers.ofString());
            response.headers()
                    .firstValue("Freshet-Version")
                    .map(Version::parse)
                    .ifPresent(version -> WRITTEN.merge(version.logId(), version.number(), Math::max));
            return new Reply(response);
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
