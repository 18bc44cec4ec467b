package io.freshet.benchmarks;

import io.freshet.benchmarks.contenders.Contender;
import io.freshet.benchmarks.contenders.Product;
import io.freshet.benchmarks.contenders.ProductCache;
import io.freshet.benchmarks.contenders.Replica;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.HdrHistogram.Histogram;

/** A transaction that updates one row and invalidates its key, and how soon another node stops serving the old value. */
final class Writes {
    private static final int PRODUCTS = 10_000;
    private static final int PER_SECOND = 200;
    private static final Duration WARM_UP = Duration.ofSeconds(16);
    private static final long STALE_NANOS = Duration.ofSeconds(10).toNanos();

    private final Replica writer;
    private final ProductCache<Long> written;
    private final ProductCache<Long> watched;
    private final long[] prices = new long[PRODUCTS];
    private final Histogram spread = new Histogram(3);
    private final Histogram answered = new Histogram(3);

    /** The first read that did not return the old value. */
    private record Read(long began, long ended) {}

    private Writes(Replica writer, Replica reader) {
        this.writer = writer;
        written = writer.open("written", Long.class);
        watched = reader.open("written", Long.class);
    }

    static void run(Contender contender, Duration measured) {
        try (Replica writer = new Replica(contender, 2 * PRODUCTS);
                Replica reader = new Replica(contender, 2 * PRODUCTS)) {
            writer.stock(PRODUCTS);
            new Writes(writer, reader).measure(measured);
        }
    }

    private void measure(Duration measured) {
        Load plain = new Load(call -> write(call % PRODUCTS));
        plain.flatOut(1, WARM_UP);
        plain.atRate(PER_SECOND, Duration.ofSeconds(3));
        Load.reportMedian("A write transaction", plain.atRate(PER_SECOND, measured));

        ExecutorService watcher = Executors.newSingleThreadExecutor();
        Load observed = new Load(call -> writeAndWatch(call % PRODUCTS, watcher));
        observed.flatOut(1, WARM_UP.dividedBy(2));
        spread.reset();
        answered.reset();
        observed.atRate(PER_SECOND, measured.multipliedBy(2));
        watcher.shutdown();
        Load.reportWithTail("From the commit until another node stops serving the old value", spread);
        Load.reportMedian("From the commit until it has the new one", answered);
    }

    private void write(long id) {
        writer.reprice(written, id);
        prices[(int) id]++;
    }

    private void writeAndWatch(long id, Executor watcher) {
        long old = prices[(int) id];
        // Twice, since a peer may fill its L1 only on a hit.
        watched.get(id, writer::load);
        watched.get(id, writer::load);
        CompletableFuture<Read> evicted = CompletableFuture.supplyAsync(() -> awaitEviction(id, old), watcher);
        write(id);
        spread.recordValue(Math.max(0, evicted.join().began() - writer.lastCommitNanos()));
        answered.recordValue(Math.max(0, evicted.join().ended() - writer.lastCommitNanos()));
    }

    /** The loader knows the new value, so that the database plays no part. */
    @SuppressWarnings("ThreadPriorityCheck") // It must neither sleep nor keep a core from the servers.
    private Read awaitEviction(long id, long old) {
        Product loaded = Product.of(id, old + 1);
        long first = System.nanoTime();
        for (long began = first; began - first < STALE_NANOS; began = System.nanoTime()) {
            if (watched.get(id, same -> loaded).cents() != old) {
                return new Read(began, System.nanoTime());
            }
            Thread.yield();
        }
        throw new IllegalStateException("STALE READ: the old value is still served after 10 s");
    }
}
