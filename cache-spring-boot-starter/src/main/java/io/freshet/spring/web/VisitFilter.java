package io.freshet.spring.web;

import io.freshet.Version;
import io.freshet.Watch;
import io.freshet.Write;
import io.freshet.node.Binding;
import io.freshet.node.Node;
import io.freshet.node.Visit;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.WebUtils;

/**
 * Notes when each request began, which dates what is loaded in its open-in-view session, and marks the response if
 * it got a stale answer. If asked to, it also carries the versions of writes to and from the client.
 */
public final class VisitFilter extends OncePerRequestFilter {
    private static final String EXCHANGE = VisitFilter.class.getName() + ".exchange";

    private record Exchange(Visit visit, StaleMark stale, MarkedResponse response) {}

    private final Supplier<Node> node;
    private final @Nullable VersionCarrier carrier;

    public VisitFilter(Supplier<Node> node, @Nullable VersionCarrier carrier) {
        this.node = node;
        this.carrier = carrier;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        // A later dispatch of the same request goes on in the same session, and is given the wrapped response.
        Exchange begun = (Exchange) request.getAttribute(EXCHANGE);
        Exchange exchange = begun != null ? begun : begin(request, response);
        request.setAttribute(EXCHANGE, exchange);
        WebAsyncUtils.getAsyncManager(request)
                .registerCallableInterceptor(EXCHANGE, new CallableVisit(exchange.visit, exchange.stale));
        try (Binding dispatch = exchange.visit.bind();
                Watch reads = exchange.stale.watch(() -> exchange.stale.addTo(response))) {
            chain.doFilter(request, begun == null ? exchange.response : response);
        } finally {
            if (!request.isAsyncStarted()) {
                exchange.response.mark();
            }
        }
    }

    private Exchange begin(HttpServletRequest request, HttpServletResponse response) {
        StaleMark stale = new StaleMark(node.get());
        if (carrier == null) {
            return new Exchange(node.get().visit(null, write -> {}), stale, new MarkedResponse(response, stale::addTo));
        }
        Cookie cookie = WebUtils.getCookie(request, carrier.cookieName);
        Version atLeast = VersionCarrier.later(
                request.getHeader(VersionCarrier.MIN_VERSION), cookie == null ? null : cookie.getValue());
        RequestWrites writes = new RequestWrites(node.get(), request.getMethod());
        MarkedResponse marked = new MarkedResponse(response, leaving -> {
            stale.addTo(leaving);
            Write write = writes.take();
            if (write != null) {
                Version version = write.version();
                leaving.setHeader(VersionCarrier.VERSION, version.toString());
                leaving.addHeader(
                        HttpHeaders.SET_COOKIE,
                        carrier.cookie(version, request.isSecure()).toString());
            }
        });
        return new Exchange(node.get().visit(atLeast, writes::committed), stale, marked);
    }

    @Override
    protected boolean shouldNotFilterAsyncDispatch() {
        return false;
    }
}
