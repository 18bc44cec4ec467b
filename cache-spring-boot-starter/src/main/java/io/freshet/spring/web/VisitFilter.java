package io.freshet.spring.web;

import io.freshet.node.Binding;
import io.freshet.node.Node;
import io.freshet.node.Visit;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Notes when each request began, which dates what is loaded in its open-in-view session. If asked to, it also carries
 * the versions of writes to and from the client.
 */
public final class VisitFilter extends OncePerRequestFilter {
    private static final String VISIT = VisitFilter.class.getName() + ".visit";

    private final Supplier<Node> node;
    private final @Nullable VersionCarrier carrier;

    public VisitFilter(Supplier<Node> node, @Nullable VersionCarrier carrier) {
        this.node = node;
        this.carrier = carrier;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        // A later dispatch of the same request goes on in the same session.
        Visit visit = request.getAttribute(VISIT) instanceof Visit begun ? begun : begin(request, response);
        request.setAttribute(VISIT, visit);
        try (Binding dispatch = visit.bind()) {
            chain.doFilter(request, response);
        }
    }

    private Visit begin(HttpServletRequest request, HttpServletResponse response) {
        return carrier == null
                ? node.get().visit(null, write -> {})
                : node.get().visit(carrier.read(request), carrier.writer(request, response));
    }

    @Override
    protected boolean shouldNotFilterAsyncDispatch() {
        return false;
    }
}
