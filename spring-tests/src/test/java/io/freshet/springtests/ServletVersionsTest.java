package io.freshet.springtests;

import static io.freshet.springtests.Threads.inBackground;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

class ServletVersionsTest extends VersionsContract {

    @RestController
    @RequestMapping("/items/{id}")
    static class Controller {
        @Autowired
        private Items items;

        @Autowired
        private AsyncItems async;

        @GetMapping
        String name(@PathVariable long id) {
            return items.find(id).name();
        }

        @GetMapping("/label")
        String nested(@PathVariable long id) {
            return items.label(id).replace("label of ", "");
        }

        @GetMapping("/callable")
        Callable<String> nameInCallable(@PathVariable long id) {
            return () -> name(id);
        }

        @GetMapping("/mono")
        Mono<String> nameInMono(@PathVariable long id) {
            return async.find(id).map(Item::name);
        }

        @PostMapping("/query")
        String query(@PathVariable long id) {
            return name(id);
        }

        @PostMapping
        String rename(@PathVariable long id, @RequestParam String name) {
            items.renameWithLabel(id, name);
            return name;
        }

        @PostMapping("/with-cookies")
        String withCookies(@PathVariable long id, HttpServletResponse response) {
            response.addCookie(new Cookie("before", "1"));
            rename(id, "first");
            response.addCookie(new Cookie("after", "2"));
            return rename(id, "new");
        }

        @PostMapping("/replacing-cookies")
        ResponseEntity<String> replacingCookies(@PathVariable long id) {
            return ResponseEntity.ok().header("Set-Cookie", "only=1").body(rename(id, "new"));
        }

        @PostMapping("/then-fail")
        void thenFail(@PathVariable long id) {
            rename(id, "new");
            throw new IllegalStateException("failed after the commit");
        }

        @PostMapping("/no-content")
        void noContent(@PathVariable long id, HttpServletResponse response) {
            response.setStatus(204);
            rename(id, "new");
        }

        @PostMapping("/redirect")
        void redirect(@PathVariable long id, HttpServletResponse response) throws IOException {
            rename(id, "new");
            response.sendRedirect("/");
        }

        @PostMapping("/refuse")
        void refuse(@PathVariable long id, HttpServletResponse response) throws IOException {
            rename(id, "new");
            response.sendError(409);
        }

        @PostMapping("/long-page")
        void longPage(@PathVariable long id, HttpServletResponse response) throws IOException {
            rename(id, "new");
            response.getWriter().write("x".repeat(100_000));
        }

        @PostMapping("/callable")
        Callable<String> inCallable(@PathVariable long id) {
            return () -> rename(id, "new");
        }

        @PostMapping("/future")
        CompletableFuture<String> inFuture(@PathVariable long id) {
            return inBackground(() -> rename(id, "new"));
        }

        @PostMapping("/mono")
        Mono<Item> inMono(@PathVariable long id) {
            return async.rename(id, "new");
        }

        @PostMapping("/awaited")
        Item awaited(@PathVariable long id) {
            return inMono(id).block();
        }

        @GetMapping("/unsubscribe")
        String writingGet(@PathVariable long id) {
            return rename(id, "new");
        }
    }

    @Override
    App startWeb(Map<String, Object> settings) {
        return new App(
                App.Layer.JDBC,
                WebApplicationType.SERVLET,
                settings,
                App.Caching.class,
                AsyncItems.class,
                Controller.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "no-content",
                "redirect",
                "refuse",
                "long-page",
                "replacing-cookies",
                "callable",
                "future",
                "mono",
                "awaited"
            })
    void everyKindOfResponseCarriesTheVersion(String kind) {
        cutOffWithOldName(item());

        HttpResponse<String> response = client.post(b, item() + '/' + kind);

        assertThat(cookiesOf(response)).anyMatch(cookie -> cookie.contains(versionOf(response)));
        assertThat(client.get(a, item(), MIN_VERSION, versionOf(response)).body())
                .isEqualTo("new");
    }

    @Test
    void aGetThatWritesCarriesTheVersion() {
        assertThat(client.get(b, item() + "/unsubscribe").headers().firstValue(VERSION))
                .isPresent();
    }

    @ParameterizedTest
    @ValueSource(strings = {"label", "callable", "mono"})
    void everyKindOfReadHonoursTheVersionWhileTheNodeIsCutOff(String kind) {
        cutOffWithOldName(item() + '/' + kind);

        String version = versionOf(client.post(b, item() + "?name=new"));

        assertThat(client.get(a, item() + '/' + kind, MIN_VERSION, version).body())
                .isEqualTo("new");
    }
}
