package io.freshet.publisher;

import io.freshet.Version;
import io.freshet.outbox.Claims;
import io.freshet.runtime.Outage;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Deletes published rows while this process publishes. It has its own loop, so that no round waits for it. */
final class Cleaner {

    private static final Duration PAUSE = Duration.ofMillis(500);

    private final Supplier<@Nullable Version> published;
    private final Claims claims;
    private final Outage outage = new Outage(LoggerFactory.getLogger(Cleaner.class), "Deleting from the outbox");

    Cleaner(Supplier<@Nullable Version> published, Claims claims) {
        this.published = published;
        this.claims = claims;
    }

    Duration step() {
        Version head = published.get();
        try {
            boolean done = head == null || claims.deletePublished(head.logId());
            outage.succeeded();
            return done ? PAUSE : Duration.ZERO;
        } catch (RuntimeException e) {
            outage.failed(e);
            return PAUSE;
        }
    }
}
