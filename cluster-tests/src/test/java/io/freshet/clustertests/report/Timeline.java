package io.freshet.clustertests.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** A tally for each second since this was made. Thread-safe. */
public final class Timeline {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    private final long origin = System.nanoTime();
    private final List<Tally> seconds = new ArrayList<>();

    public int now() {
        return (int) ((System.nanoTime() - origin) / SECOND);
    }

    /** Returns it as it begins, so that it holds nothing from before. */
    public int awaitNextSecond() {
        int next = now() + 1;
        while (now() < next) {
            LockSupport.parkNanos(origin + next * SECOND - System.nanoTime());
        }
        return next;
    }

    public synchronized void add(Tally tally) {
        int now = now();
        while (seconds.size() <= now) {
            seconds.add(Tally.NOTHING);
        }
        seconds.set(now, seconds.get(now).plus(tally));
    }

    /** Both ends are included. */
    synchronized List<Tally> seconds(int from, int to) {
        return IntStream.rangeClosed(from, to)
                .mapToObj(i -> i < seconds.size() ? seconds.get(i) : Tally.NOTHING)
                .toList();
    }

    public Tally sum(int from, int to) {
        return seconds(from, to).stream().reduce(Tally.NOTHING, Tally::plus);
    }
}
