package io.freshet.service.node.http;

import io.freshet.service.node.problem.Problem;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** Lets a request through only with a key that allows it. Whatever is not named here needs the admin key. */
public final class ApiKeyFilter extends HttpFilter {

    private static final String BEARER = "Bearer ";
    private static final String CHALLENGE = "Bearer realm=\"freshet\"";

    private final ApiKeys keys;

    public ApiKeyFilter(ApiKeys keys) {
        this.keys = keys;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        // Tomcat routes by the normalised path and Spring by the path as sent, so both must be open.
        if (isOpen(request.getServletPath()) && isOpen(Urls.path(request))) {
            chain.doFilter(request, response);
            return;
        }
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            refuse(response, HttpStatus.UNAUTHORIZED, "", "Send an API key as 'Authorization: Bearer <key>'");
            return;
        }
        Access granted = keys.accessOf(header.substring(BEARER.length()).strip());
        Access needed = needed(request);
        if (granted == null) {
            refuse(response, HttpStatus.UNAUTHORIZED, ", error=\"invalid_token\"", "The API key is not known");
        } else if (granted.includes(needed)) {
            chain.doFilter(request, response);
        } else {
            refuse(
                    response,
                    HttpStatus.FORBIDDEN,
                    ", error=\"insufficient_scope\"",
                    (needed == Access.ADMIN ? "A path outside " + ApiHandler.ROOT : "This request") + " needs the "
                            + needed.word() + " key, not the " + granted.word() + " key");
        }
    }

    private static boolean isOpen(String path) {
        return path.equals("/actuator/prometheus")
                || path.equals("/actuator/health")
                || path.startsWith("/actuator/health/");
    }

    private static Access needed(HttpServletRequest request) {
        if (!request.getServletPath().equals(ApiHandler.ROOT)) {
            return Access.ADMIN;
        }
        return request.getMethod().equals("GET") || request.getMethod().equals("HEAD") ? Access.READ : Access.WRITE;
    }

    private static void refuse(HttpServletResponse response, HttpStatus status, String error, String detail)
            throws IOException {
        response.setHeader(HttpHeaders.WWW_AUTHENTICATE, CHALLENGE + error);
        ProblemDetails.send(response, new Problem(status, detail));
    }
}
