package io.freshet.node;

import io.freshet.log.Log;
import io.freshet.log.Round;
import io.freshet.log.RoundFormat;
import io.freshet.runtime.Outage;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Feeds the log's rounds to the node. For one thread. */
final class Follower implements AutoCloseable {

    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration AWAIT_LOG_ID = Duration.ofMillis(20);
    private static final Duration RETRY = Duration.ofMillis(250);

    private final Log log;
    private final Progress progress;
    private final Acknowledger acknowledger;
    private final Outage outage = new Outage(LoggerFactory.getLogger(Follower.class), "Following the log");
    private Log.@Nullable Reader reader;

    Follower(Log log, Progress progress, Acknowledger acknowledger) {
        this.acknowledger = acknowledger;
        this.log = log;
        this.progress = progress;
    }

    Duration step() {
        if (progress.view().logId == LogView.NO_LOG) {
            return AWAIT_LOG_ID;
        }
        try {
            if (reader == null) {
                // The replay reaches back past the marks, which is what lets a new node use a warm Redis.
                reader = log.read(Log.REPLAY);
            }
            for (byte[] record : reader.poll(POLL)) {
                LogView view = progress.view();
                Round round = RoundFormat.decode(record, view.logId);
                if (round != null) {
                    long before = view.applied();
                    progress.apply(round);
                    if (view.applied() > before) {
                        acknowledger.applied(round, view, before);
                    }
                    outage.succeeded();
                }
            }
            return Duration.ZERO;
        } catch (RuntimeException e) {
            outage.failed(e);
            return RETRY;
        }
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
        }
    }
}
