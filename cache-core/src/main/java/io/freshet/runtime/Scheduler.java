package io.freshet.runtime;

import java.time.Duration;
import java.util.concurrent.Executor;

/** Runs the protocol's background work: jobs on executors, and loops as repeated steps. */
public interface Scheduler {
    /** For jobs that never block, such as Caffeine's upkeep. */
    Executor shortJobs();

    /** Runs the step now and then again and again, never two at once. One step's blocking does not delay another's. */
    Loop repeat(String name, Step step);

    /** Returns an executor for jobs that may block. Its threads start on demand and end when idle. */
    Executor workers(String name, int maxThreads);

    /** How a caller that may block waits. */
    default Pace blocking() {
        return Pace.BLOCKING;
    }

    /** How one that may not block waits. */
    default Pace resumingOn(Executor executor) {
        return Pace.resumingOn(executor);
    }

    /** One turn of a loop. */
    interface Step {
        /** Returns the pause before the next turn. */
        Duration run();
    }

    /** A step being repeated. */
    interface Loop extends AutoCloseable {
        /** Cuts the current or next pause short. */
        void wake();

        /** Ends the loop, and waits a bounded time for a running step. */
        @Override
        void close();
    }
}
