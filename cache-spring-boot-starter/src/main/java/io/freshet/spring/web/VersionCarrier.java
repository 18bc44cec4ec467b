package io.freshet.spring.web;

import io.freshet.Version;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseCookie;

/** The header and the cookie in which a client gets a write's version, and hands it back with its next request. */
public final class VersionCarrier {
    static final String VERSION = "Freshet-Version";
    static final String MIN_VERSION = "Freshet-Min-Version";

    final String cookieName;

    private final Duration cookieLife;

    /** Services of different namespaces may share a host, so each has a cookie of its own. */
    public VersionCarrier(String namespace, Duration maxStaleness) {
        cookieName = "freshet-version-" + namespace;
        // After the bound every node has the write anyway.
        cookieLife = Duration.ofSeconds(maxStaleness.toSeconds() + 2);
    }

    ResponseCookie cookie(Version version, boolean secure) {
        return ResponseCookie.from(cookieName, version.toString())
                .path("/")
                .maxAge(cookieLife)
                .httpOnly(true)
                .secure(secure)
                .sameSite("Lax")
                .build();
    }

    /** Text that is no version counts as none: a client cannot mend a cookie that it did not make. */
    static @Nullable Version later(@Nullable String header, @Nullable String cookie) {
        Version fromHeader = parse(header);
        Version fromCookie = parse(cookie);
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
}
