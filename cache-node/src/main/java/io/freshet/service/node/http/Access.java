package io.freshet.service.node.http;

import java.util.Locale;

/** What an API key allows. Each includes the ones before it. */
enum Access {
    READ,
    WRITE,
    ADMIN;

    boolean includes(Access other) {
        return compareTo(other) >= 0;
    }

    /** As in the settings. */
    String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
