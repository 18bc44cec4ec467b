package io.freshet.spring.web;

import io.freshet.Version;
import io.freshet.Write;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;
import org.springframework.web.util.WebUtils;

/** Hands a write's version to the client, in a header and a cookie, and takes it back with the next request. */
public final class VersionCarrier {
    private static final String VERSION = "Freshet-Version";
    private static final String MIN_VERSION = "Freshet-Min-Version";

    private final String cookieName;
    private final Duration cookieLife;

    /** Services of different namespaces may share a host, so each has a cookie of its own. */
    public VersionCarrier(String namespace, Duration maxStaleness) {
        cookieName = "freshet-version-" + namespace;
        // After the bound every node has the write anyway.
        cookieLife = Duration.ofSeconds(maxStaleness.toSeconds() + 2);
    }

    /** Text that is no version counts as none: a client cannot mend a cookie that it did not make. */
    @Nullable
    Version read(HttpServletRequest request) {
        Cookie cookie = WebUtils.getCookie(request, cookieName);
        Version fromHeader = parse(request.getHeader(MIN_VERSION));
        Version fromCookie = parse(cookie == null ? null : cookie.getValue());
        if (fromHeader == null || fromCookie == null) {
            return fromHeader != null ? fromHeader : fromCookie;
        }
        return fromCookie.logId() == fromHeader.logId() && fromCookie.number() > fromHeader.number()
                ? fromCookie
                : fromHeader;
    }

    private static @Nullable Version parse(@Nullable String text) {
        try {
            return text == null ? null : Version.parse(text);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    Consumer<Write> writer(HttpServletRequest request, HttpServletResponse response) {
        Thread first = Thread.currentThread();
        return write -> {
            if (canStillAnswer(request, response, first)) {
                String version = write.version().toString();
                response.setHeader(VERSION, version);
                setCookie(
                        response,
                        ResponseCookie.from(cookieName, version)
                                .path("/")
                                .maxAge(cookieLife)
                                .httpOnly(true)
                                .secure(request.isSecure())
                                .sameSite("Lax")
                                .build());
            }
        };
    }

    /** An asynchronous write may commit while another thread is writing the response, or after it has. */
    private static boolean canStillAnswer(HttpServletRequest request, HttpServletResponse response, Thread first) {
        try {
            boolean ours = Thread.currentThread().equals(first)
                    || request.isAsyncStarted()
                    || request.getDispatcherType() == DispatcherType.ASYNC;
            return ours && !response.isCommitted();
        } catch (IllegalStateException e) {
            return false;
        }
    }

    /** A request may write many times, and each version replaces the one before. */
    private void setCookie(HttpServletResponse response, ResponseCookie cookie) {
        List<String> others = response.getHeaders(HttpHeaders.SET_COOKIE).stream()
                .filter(header -> !header.startsWith(cookieName + '='))
                .toList();
        response.setHeader(HttpHeaders.SET_COOKIE, cookie.toString());
        others.forEach(header -> response.addHeader(HttpHeaders.SET_COOKIE, header));
    }
}
