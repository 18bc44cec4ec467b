package io.freshet.simulation;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/**
 * Simulated time and its events.
 *
 * <p>Exactly one strand runs at any moment, so nothing in the simulation needs a lock. Jobs run on whichever strand has
 * the baton. One that blocks keeps its strand, and another takes the events over. Few jobs block, so few threads switch.
 */
final class Kernel implements AutoCloseable {

    /** Starts a job, or resumes a strand. */
    static final class Event implements Comparable<Event> {
        private final Machine owner;
        private final Runnable job;
        private final Strand strand;
        private long at;
        private long order;
        private boolean cancelled;

        private Event(Machine owner, Runnable job, Strand strand) {
            this.owner = owner;
            this.job = job;
            this.strand = strand;
        }

        void cancel() {
            cancelled = true;
        }

        @Override
        public int compareTo(Event other) {
            return at != other.at ? Long.compare(at, other.at) : Long.compare(order, other.order);
        }
    }

    private final Deque<Strand> idle = new ArrayDeque<>();
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final Strand caller = new Strand();
    private Strand current;
    private Consumer<Throwable> onEscape;
    private long now;
    private long orders;
    private long steps;
    private boolean stopped;
    private boolean closed;

    /** Runs the job and all that follows from it, until {@link #stop}. Call it on the thread that made the kernel. */
    void run(String name, Runnable first, Consumer<Throwable> escaped) {
        now = 0;
        steps = 0;
        stopped = false;
        onEscape = escaped;
        after(0, null, first);
        handTo(idleStrand());
        caller.awaitBatonFrom(() -> current, name);
    }

    /** No job starts any more. Those that are blocked go on, and must find their machines dead. */
    void stop() {
        stopped = true;
    }

    /** Every reading is later than the last. */
    long now() {
        return ++now;
    }

    long steps() {
        return steps;
    }

    Strand strand() {
        return current;
    }

    /** The owner is null for what happens in a server. */
    Event after(long delay, Machine owner, Runnable job) {
        return add(new Event(owner, job, null), delay);
    }

    Event resumeAfter(long delay, Machine owner, Strand strand) {
        return add(new Event(owner, null, strand), delay);
    }

    private Event add(Event event, long delay) {
        event.at = now + delay;
        event.order = orders++;
        events.add(event);
        return event;
    }

    /** Blocks the running job, which must have arranged to be resumed. */
    void suspend() {
        Strand self = current;
        Event next = peek();
        if (next.strand == null) {
            handTo(idleStrand());
        } else {
            take();
            handTo(next.strand);
        }
        self.awaitBaton();
    }

    private Strand idleStrand() {
        return idle.isEmpty() ? new Strand(this::work) : idle.pop();
    }

    private void handTo(Strand strand) {
        current = strand;
        strand.giveBaton();
    }

    private boolean work() {
        if (closed) {
            return false;
        }
        Event next;
        for (next = peek(); next != null && next.strand == null; next = peek()) {
            take();
            try {
                next.job.run();
                if (next.owner != null) {
                    next.owner.stepped();
                }
            } catch (RuntimeException | Error e) {
                if (next.owner == null || next.owner.isAlive()) {
                    onEscape.accept(e);
                }
            }
        }
        if (next != null) {
            take();
        }
        idle.push(current);
        handTo(next == null ? caller : next.strand);
        return true;
    }

    /** Drops what will never run, and puts off what belongs to a frozen machine. */
    private Event peek() {
        for (Event next = events.peek(); next != null; next = events.peek()) {
            Machine owner = next.owner;
            if (next.cancelled || (next.job != null && (stopped || (owner != null && !owner.isAlive())))) {
                events.remove();
            } else if (owner != null && next.at < owner.frozenUntil) {
                add(events.remove(), Math.max(0, owner.frozenUntil - now));
            } else {
                return next;
            }
        }
        return null;
    }

    private void take() {
        now = Math.max(now, events.remove().at);
        steps++;
    }

    @Override
    public void close() {
        closed = true;
        idle.forEach(Strand::giveBaton);
    }
}
