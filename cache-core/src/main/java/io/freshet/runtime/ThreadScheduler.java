package io.freshet.runtime;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each loop a daemon thread, and short jobs to the common pool. */
public final class ThreadScheduler implements Scheduler {

    private static final Logger LOG = LoggerFactory.getLogger(ThreadScheduler.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);

    /** The pool itself: on any other executor, Caffeine leaves upkeep unfinished until the next access. */
    @Override
    public Executor shortJobs() {
        return ForkJoinPool.commonPool();
    }

    @Override
    public Executor workers(String name, int maxThreads) {
        // Workers run the application's loaders, which may need its classes.
        ClassLoader classes = Thread.currentThread().getContextClassLoader();
        ForkJoinPool.ForkJoinWorkerThreadFactory threads = pool -> {
            ForkJoinWorkerThread thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
            thread.setName("freshet-" + name);
            thread.setContextClassLoader(classes);
            return thread;
        };
        return new ForkJoinPool(maxThreads, threads, null, true);
    }

    @Override
    public Loop repeat(String name, Step step) {
        ThreadLoop loop = new ThreadLoop("freshet-" + name, step);
        loop.thread.start();
        return loop;
    }

    private static final class ThreadLoop implements Loop {
        private final Thread thread;
        private final Semaphore wakeUps = new Semaphore(0);
        private volatile boolean closed;

        ThreadLoop(String name, Step step) {
            thread = new Thread(() -> run(step), name);
            thread.setDaemon(true);
        }

        private void run(Step step) {
            while (!closed) {
                try {
                    if (wakeUps.tryAcquire(turn(step).toNanos(), NANOSECONDS)) {
                        wakeUps.drainPermits();
                    }
                } catch (InterruptedException e) {
                    // Only close() ends the loop, and it sets the flag before it interrupts.
                }
            }
        }

        private Duration turn(Step step) {
            try {
                return step.run();
            } catch (RuntimeException | Error e) {
                // Even after an OutOfMemoryError the process may live on, and would stay degraded without this loop.
                if (!closed) {
                    LOG.error("A background step failed and will be repeated", e);
                }
                return PAUSE_AFTER_FAILURE;
            }
        }

        @Override
        public void wake() {
            if (wakeUps.availablePermits() == 0) {
                wakeUps.release();
            }
        }

        @Override
        public void close() {
            closed = true;
            thread.interrupt();
            wake();
            try {
                thread.join(CLOSE_WAIT.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
