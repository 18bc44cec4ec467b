package io.freshet.testing.services;

import io.freshet.testing.Await;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A running {@code cache-node}, and its HTTP API. Keys are given as they appear in a URL. Thread-safe. */
public final class NodeService extends Service {
    private final ApiKeys apiKeys;

    NodeService(
            String name,
            Path configuration,
            Map<String, String> overrides,
            Map<String, String> environment,
            ApiKeys apiKeys) {
        super(name, "cache-node", configuration, overrides, environment);
        this.apiKeys = apiKeys;
    }

    /** Waits until the node has proved that it is fresh, and can reach Redis. */
    public void awaitFresh() {
        awaitReady();
        Await.until(this + " is fresh and reaches Redis", () -> {
            Answer health = health();
            return health.member("state").equals("fresh")
                    && health.member("redis").equals("available");
        });
    }

    public Answer read(String cache, String key) {
        return send(entry(cache, key, apiKeys.read()));
    }

    public Answer read(String cache, String key, String minVersion) {
        return send(entry(cache, key, apiKeys.read()).header("Freshet-Min-Version", minVersion));
    }

    public Answer readAll(String cache, List<String> keys) {
        return send(request("/v1/caches/" + cache + "/entries?key=" + String.join("&key=", keys))
                .header("Authorization", "Bearer " + apiKeys.read()));
    }

    public Answer patch(String cache, String key, String json) {
        return send(entry(cache, key, apiKeys.write()).method("PATCH", HttpRequest.BodyPublishers.ofString(json)));
    }

    /** Asks the node to answer only once the write is everywhere. */
    public Answer patchStrongly(String cache, String key, String json) {
        return send(entry(cache, key, apiKeys.write())
                .header("Freshet-Consistency", "strong")
                .method("PATCH", HttpRequest.BodyPublishers.ofString(json)));
    }

    public Answer invalidate(String cache, String key) {
        return send(request("/v1/caches/" + cache + "/invalidations")
                .header("Authorization", "Bearer " + apiKeys.write())
                .POST(HttpRequest.BodyPublishers.ofString("{\"keys\":[\"" + key + "\"]}")));
    }

    public String entryUrl(String cache, String key) {
        return url() + entryPath(cache, key);
    }

    private HttpRequest.Builder entry(String cache, String key, String apiKey) {
        return request(entryPath(cache, key)).header("Authorization", "Bearer " + apiKey);
    }

    private static String entryPath(String cache, String key) {
        return "/v1/caches/" + cache + "/entries/" + key;
    }
}
