package io.freshet.benchmarks;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** The two ways in which trials make calls. A call is given its number, which no other call of this load has. */
final class Load {
    /** More than a timer is usually late by. */
    private static final long SPIN_NANOS = 120_000;

    private static final int NUMBERS_AT_ONCE = 64;

    private final AtomicLong next = new AtomicLong();
    private final LongConsumer call;

    Load(LongConsumer call) {
        this.call = call;
    }

    long calls() {
        return next.get();
    }

    /** Returns the calls per second of threads that never pause. */
    double flatOut(int threads, Duration length) {
        long began = System.nanoTime();
        long before = next.get();
        onThreads(threads, thread -> {
            while (System.nanoTime() - began < length.toNanos()) {
                long first = next.getAndAdd(NUMBERS_AT_ONCE);
                for (int i = 0; i < NUMBERS_AT_ONCE; i++) {
                    call.accept(first + i);
                }
            }
        });
        return (next.get() - before) * 1e9 / (System.nanoTime() - began);
    }

    /** Returns nanoseconds from when each call was due, so one that is slow also counts against those that it holds up. */
    Histogram atRate(int perSecond, Duration length) {
        Histogram nanos = new Histogram(3);
        long began = System.nanoTime();
        for (long i = 1; i <= perSecond * length.toSeconds(); i++) {
            long due = began + i * 1_000_000_000L / perSecond;
            LockSupport.parkNanos(due - SPIN_NANOS - System.nanoTime());
            while (System.nanoTime() < due) {
                Thread.onSpinWait();
            }
            call.accept(next.getAndIncrement());
            nanos.recordValue(System.nanoTime() - due);
        }
        return nanos;
    }

    static void onThreads(int threads, IntConsumer work) {
        IntStream.range(0, threads)
                .mapToObj(thread -> Benchmarks.onOwnThread(() -> work.accept(thread)))
                .toList()
                .forEach(CompletableFuture::join);
    }

    static void reportMedian(String figure, Histogram nanos) {
        Trial.report(figure + ": p50, µs", nanos.getValueAtPercentile(50) / 1e3);
    }

    /** For thousands of samples. */
    static void reportWithTail(String figure, Histogram nanos) {
        reportMedian(figure, nanos);
        Trial.report(figure + ": p99, µs", nanos.getValueAtPercentile(99) / 1e3);
    }
}
