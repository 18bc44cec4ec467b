package io.freshet.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** A controller that runs whatever the test hands it, in a real request. */
@RestController
class Scripts {
    private static final Client CLIENT = Client.withoutCookies();

    private volatile Callable<Object> next;

    /** Returns the response's body. */
    static String inRequest(App app, Callable<Object> script) {
        return run(app, "/script", script);
    }

    /** The same, on one of Spring MVC's own threads. */
    static String inAsyncRequest(App app, Callable<Object> script) {
        return run(app, "/script/async", script);
    }

    private static String run(App app, String path, Callable<Object> script) {
        AtomicReference<Throwable> failure = new AtomicReference<>();
        app.bean(Scripts.class).next = () -> {
            try {
                return script.call();
            } catch (Exception | AssertionError e) {
                failure.set(e);
                return null;
            }
        };
        HttpResponse<String> response = CLIENT.post(app, path);
        if (failure.get() != null) {
            throw new AssertionError(failure.get());
        }
        assertThat(response.statusCode()).isEqualTo(200);
        return response.body();
    }

    @PostMapping("/script")
    String now() throws Exception {
        return String.valueOf(next.call());
    }

    @PostMapping("/script/async")
    Callable<String> later() {
        return this::now;
    }
}
