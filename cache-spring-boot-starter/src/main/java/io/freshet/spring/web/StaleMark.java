package io.freshet.spring.web;

import io.freshet.Freshet;
import io.freshet.Watch;
import jakarta.servlet.http.HttpServletResponse;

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
        Thread own = Thread.currentThread();
        Watch scope = freshet.onStaleAnswer(cache -> {
            if (Thread.currentThread() == own) {
                atOnce.run();
            }
        });
        // Never closed, since a future may fail after its controller has returned. It leaves the thread with the scope.
        var unused = freshet.onStaleAnswer(cache -> stale = true);
        return scope;
    }

    void addTo(HttpServletResponse response) {
        if (stale) {
            response.setHeader(HEADER, "true");
        }
    }
}
