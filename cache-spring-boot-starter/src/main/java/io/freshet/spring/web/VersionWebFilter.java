package io.freshet.spring.web;

import io.freshet.Version;
import io.freshet.Write;
import io.freshet.node.Node;
import io.freshet.node.Visit;
import org.springframework.core.Ordered;
import org.springframework.http.HttpCookie;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Carries the versions of writes to and from the clients of a WebFlux application. It waits off the event loop. */
public final class VersionWebFilter implements WebFilter, Ordered {
    private final Node node;
    private final VersionCarrier carrier;

    public VersionWebFilter(Node node, VersionCarrier carrier) {
        this.node = node;
        this.carrier = carrier;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE + 10;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        RequestWrites writes = new RequestWrites(node, request.getMethod().name());
        exchange.getResponse()
                .beforeCommit(() -> Mono.justOrEmpty(writes.take())
                        .publishOn(Schedulers.boundedElastic())
                        .map(Write::version)
                        .doOnNext(version -> send(version, exchange))
                        .then());
        HttpCookie cookie = request.getCookies().getFirst(carrier.cookieName);
        Version atLeast = VersionCarrier.later(
                request.getHeaders().getFirst(VersionCarrier.MIN_VERSION), cookie == null ? null : cookie.getValue());
        if (atLeast == null) {
            return chain.filter(exchange);
        }
        return Mono.fromCallable(() -> node.visit(atLeast, writes::committed))
                .subscribeOn(Schedulers.boundedElastic())
                .flatMap(visit -> chain.filter(exchange)
                        .contextWrite(context -> visit.isAheadOfNode() ? context.put(Visit.class, visit) : context));
    }

    private void send(Version version, ServerWebExchange exchange) {
        ServerHttpResponse response = exchange.getResponse();
        response.getHeaders().set(VersionCarrier.VERSION, version.toString());
        response.addCookie(carrier.cookie(
                version, "https".equals(exchange.getRequest().getURI().getScheme())));
    }
}
