package io.freshet.springtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.reactor.netty.NettyReactiveWebServerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseCookie;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

class WebFluxVersionsTest extends VersionsContract {

    @RestController
    @RequestMapping("/items/{id}")
    static class Controller {
        @Autowired
        private AsyncItems items;

        @GetMapping
        Mono<String> name(@PathVariable long id) {
            return items.find(id).map(Item::name);
        }

        @GetMapping("/list")
        Mono<String> fromList(@PathVariable long id) {
            return items.list(id).map(Item::name).single();
        }

        @PostMapping("/query")
        Mono<String> query(@PathVariable long id) {
            return name(id);
        }

        @PostMapping
        Mono<String> rename(@PathVariable long id, @RequestParam String name) {
            return items.rename(id, name).map(Item::name);
        }

        @PostMapping("/with-cookies")
        Mono<String> withCookies(@PathVariable long id, ServerHttpResponse response) {
            response.getHeaders().add("Set-Cookie", "before=1");
            return rename(id, "new")
                    .doOnNext(name ->
                            response.addCookie(ResponseCookie.from("after", "2").build()));
        }

        @PostMapping("/then-fail")
        Mono<String> thenFail(@PathVariable long id) {
            return rename(id, "new").then(Mono.error(new IllegalStateException("failed after the commit")));
        }
    }

    /** Boot would take Tomcat, which is on the class path too. */
    static class Netty {
        @Bean
        NettyReactiveWebServerFactory netty() {
            return new NettyReactiveWebServerFactory();
        }

        /** Otherwise closing one application would stop the others' event loops. */
        @Bean
        ReactorResourceFactory resources() {
            ReactorResourceFactory resources = new ReactorResourceFactory();
            resources.setUseGlobalResources(false);
            return resources;
        }
    }

    @Override
    App startWeb(Map<String, Object> settings) {
        return new App(
                App.Layer.JDBC,
                WebApplicationType.REACTIVE,
                settings,
                App.Caching.class,
                AsyncItems.class,
                Controller.class,
                Netty.class);
    }

    @Test
    void aFluxInTwoCachesHonoursTheVersionWhileTheNodeIsCutOff() {
        cutOffWithOldName(item() + "/list");

        String version = versionOf(client.post(b, item() + "?name=new"));

        assertThat(client.get(a, item() + "/list", MIN_VERSION, version).body()).isEqualTo("new");
    }
}
