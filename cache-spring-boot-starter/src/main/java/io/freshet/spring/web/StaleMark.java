package io.freshet.spring.web;

import io.freshet.Freshet;
import io.freshet.Watch;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Notes whether one request got a stale answer. Any thread may tell it, but only the response's own adds the header. */
final class StaleMark {
    private static final String HEADER = "Freshet-Stale";

    private final Freshet freshet;
    private volatile boolean stale;

    StaleMark(Freshet freshet) {
        this.freshet = freshet;
    }

    /**
     * Covers the reads that this thread begins until the watch is closed, also those that end later.
     *
     * @param atOnce runs after an answer that comes on this thread, while the watch is open
     */
    @SuppressWarnings("ReferenceEquality")
    Watch watch(Runnable atOnce) {
        AtomicReference<@Nullable Thread> watching = new AtomicReference<>(Thread.currentThread());
        Watch reads = freshet.onStaleAnswer(cache -> {
            stale = true;
            if (watching.get() == Thread.currentThread()) {
                atOnce.run();
            }
        });
        return () -> {
            watching.set(null);
            reads.close();
        };
    }

    void addTo(HttpServletResponse response) {
        if (stale) {
            response.setHeader(HEADER, "true");
        }
    }
}
