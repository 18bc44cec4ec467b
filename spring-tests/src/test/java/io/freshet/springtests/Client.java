package io.freshet.springtests;

import java.net.CookieManager;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;

/** Makes real HTTP requests. */
final class Client {
    private final HttpClient http;

    private Client(HttpClient.Builder builder) {
        http = builder.version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build();
    }

    static Client withoutCookies() {
        return new Client(HttpClient.newBuilder());
    }

    static Client withCookies() {
        return new Client(HttpClient.newBuilder().cookieHandler(new CookieManager()));
    }

    HttpResponse<String> get(App app, String path, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(app.uri(path));
        return send(headers.length == 0 ? request : request.headers(headers));
    }

    HttpResponse<String> post(App app, String path) {
        return send(HttpRequest.newBuilder(app.uri(path)).POST(BodyPublishers.noBody()));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) {
        return http.sendAsync(request.build(), BodyHandlers.ofString()).join();
    }
}
