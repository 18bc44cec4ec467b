package io.freshet.spring.web;

import io.freshet.Version;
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
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.WebUtils;

/**
 * Notes when each request began, which dates what is loaded in its open-in-view session. If asked to, it also carries
 * the versions of writes to and from the client.
 */
public final class VisitFilter extends OncePerRequestFilter {
    private static final String EXCHANGE = VisitFilter.class.getName() + ".exchange";

    private record Exchange(Visit visit, @Nullable VersionedResponse versioned) {}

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
        WebAsyncUtils.getAsyncManager(request).registerCallableInterceptor(EXCHANGE, new CallableVisit(exchange.visit));
        try (Binding dispatch = exchange.visit.bind()) {
            chain.doFilter(request, begun == null && exchange.versioned != null ? exchange.versioned : response);
        } finally {
            if (exchange.versioned != null && !request.isAsyncStarted()) {
                exchange.versioned.addVersion();
            }
        }
    }

    private Exchange begin(HttpServletRequest request, HttpServletResponse response) {
        if (carrier == null) {
            return new Exchange(node.get().visit(null, write -> {}), null);
        }
        Cookie cookie = WebUtils.getCookie(request, carrier.cookieName);
        Version atLeast = VersionCarrier.later(
                request.getHeader(VersionCarrier.MIN_VERSION), cookie == null ? null : cookie.getValue());
        RequestWrites writes = new RequestWrites(node.get(), request.getMethod());
        return new Exchange(
                node.get().visit(atLeast, writes::committed),
                new VersionedResponse(response, writes, version -> carrier.cookie(version, request.isSecure())));
    }

    @Override
    protected boolean shouldNotFilterAsyncDispatch() {
        return false;
    }
}
