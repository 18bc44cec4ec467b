package io.freshet.simulation;

import static io.freshet.simulation.Dice.MILLI;

import io.freshet.runtime.Clock;
import io.freshet.runtime.Futures;
import io.freshet.runtime.Pace;
import io.freshet.runtime.Scheduler;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** One process: its clock, threads and links. It may stall, freeze or die at any reading of the clock and any call. */
final class Machine implements Clock, Scheduler {
    /** These read the clock under a lock. A thread that stalled there alone would really block the others. */
    private static final List<String> LOCKING = List.of(
            "io.freshet.node.Progress",
            "io.freshet.node.Puts",
            "io.freshet.node.PendingWrites",
            "io.freshet.node.AuditTurns",
            "io.freshet.node.Findings",
            "io.freshet.publisher.LastRounds",
            "com.github.benmanes.caffeine");

    enum Server {
        DATABASE,
        KAFKA,
        REDIS
    }

    final String name;
    final Set<Server> cutOffFrom = EnumSet.noneOf(Server.class);
    long frozenUntil;
    Runnable afterStep = () -> {};
    Runnable onDeath = () -> {};
    LongConsumer onStall = nanos -> {};

    private final Run run;
    private final Kernel kernel;
    private final Dice dice;
    private final long bornAt;
    private final Pace blocking = (event, limit) -> CompletableFuture.completedFuture(await(event, limit));
    private final Map<Strand, SimulatedLoop> stepping = new HashMap<>();
    private boolean alive = true;
    private boolean observed;

    Machine(Run run, String name) {
        this.run = run;
        this.name = name;
        kernel = run.kernel;
        dice = run.dice;
        bornAt = kernel.now();
    }

    boolean isAlive() {
        return alive;
    }

    void kill() {
        if (alive) {
            alive = false;
            onDeath.run();
        }
    }

    /** Between two steps. One that was frozen inside a step may hold a lock, and so must be the first to go on. */
    void freeze(long nanos) {
        if (frozenUntil <= kernel.now()) {
            frozenUntil = kernel.now() + nanos;
        }
    }

    void stepped() {
        if (alive) {
            afterStep.run();
        }
    }

    /** Looks at the process without disturbing it. */
    <T> T observe(Supplier<T> look) {
        boolean before = observed;
        observed = true;
        try {
            return look.get();
        } finally {
            observed = before;
        }
    }

    @Override
    public long nanos() {
        if (alive && !observed && !run.calm && dice.chance(run.plan.pauseRate)) {
            boolean whole = dice.chance(0.3) || holdsLock();
            long pause = run.stall();
            run.saw(whole ? Rare.PROCESS_PAUSED_IN_A_STEP : Rare.THREAD_PAUSED_IN_A_STEP, name, pause);
            frozenUntil = whole ? kernel.now() + pause : frozenUntil;
            kernel.resumeAfter(whole ? pause - 1 : pause, whole ? null : this, kernel.strand());
            kernel.suspend();
        }
        return kernel.now() - bornAt;
    }

    private static boolean holdsLock() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> LOCKING.stream().anyMatch(frame.getClassName()::startsWith)));
    }

    /** On the way to or from a server. */
    void travel() {
        requireAlive();
        if (!run.calm && dice.chance(run.plan.delayRate)) {
            long delay = run.delay();
            if (delay > run.plan.bound / 8) {
                onStall.accept(delay);
            }
            sleep(delay);
        }
    }

    void sleep(long nanos) {
        requireAlive();
        kernel.resumeAfter(nanos, this, kernel.strand());
        kernel.suspend();
        requireAlive();
    }

    private void requireAlive() {
        if (!alive) {
            throw new Failure("The process is dead");
        }
    }

    void after(long delay, Runnable job) {
        kernel.after(delay, this, job);
    }

    private boolean await(CompletableFuture<?> event, long limit) {
        requireAlive();
        if (!event.isDone() && limit > 0) {
            Strand waiter = kernel.strand();
            boolean[] over = {false};
            Kernel.Event timeout = kernel.resumeAfter(Math.max(limit, run.plan.leastPause / 4), this, waiter);
            var unused = event.whenComplete((result, failure) -> {
                if (!over[0]) {
                    timeout.cancel();
                    kernel.resumeAfter(0, this, waiter);
                }
            });
            kernel.suspend();
            over[0] = true;
            requireAlive();
        }
        return event.isDone();
    }

    @Override
    public Pace blocking() {
        return blocking;
    }

    @Override
    public Pace resumingOn(Executor executor) {
        return new Pace() {
            @Override
            public CompletableFuture<Boolean> until(CompletableFuture<?> event, long limitNanos) {
                CompletableFuture<Boolean> ended = event.handle((result, failure) -> true);
                if (!ended.isDone()) {
                    after(Math.max(limitNanos, run.plan.leastPause / 4), () -> ended.complete(false));
                }
                return ended.thenApplyAsync(done -> done, executor);
            }

            @Override
            public <T> CompletableFuture<T> start(Futures.Step<T> step) {
                return Pace.resumingOn(executor).start(step);
            }
        };
    }

    @Override
    public Executor shortJobs() {
        return Runnable::run;
    }

    @Override
    public Executor workers(String pool, int maxThreads) {
        return job -> after(!run.calm && dice.chance(0.1) ? run.delay() : 0, job);
    }

    @Override
    public Loop repeat(String loop, Step step) {
        return new SimulatedLoop(step);
    }

    /**
     * Stands in for a call that would block until something arrives, which would cost two switches of threads. Returns the loop, to be woken.
     */
    Loop restAfterStep(Duration most) {
        SimulatedLoop loop = stepping.get(kernel.strand());
        loop.rest = most.toNanos();
        return loop;
    }

    private final class SimulatedLoop implements Loop {
        private final Step step;
        private Kernel.Event next;
        private long rest;
        private boolean woken;
        private boolean closed;

        SimulatedLoop(Step step) {
            this.step = step;
            next = kernel.after(dice.between(0, MILLI), Machine.this, this::turn);
        }

        private void turn() {
            next = null;
            rest = 0;
            stepping.put(kernel.strand(), this);
            long pause = Math.max(step.run().toNanos(), rest);
            // A slow machine, which also keeps a run short.
            pause = pause == 0 || woken ? 0 : Math.max(pause, run.plan.leastPause);
            woken = false;
            if (!closed) {
                next = kernel.after(pause + dice.between(0, pause / 8 + MILLI / 10), Machine.this, this::turn);
            }
        }

        @Override
        public void wake() {
            if (next == null) {
                woken = true;
            } else if (!closed) {
                next.cancel();
                next = kernel.after(0, Machine.this, this::turn);
            }
        }

        @Override
        public void close() {
            closed = true;
            if (next != null) {
                next.cancel();
            }
        }
    }
}
