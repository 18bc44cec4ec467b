package io.freshet.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.Codec;
import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.Freshness;
import io.freshet.KeyCodec;
import io.freshet.Version;
import io.freshet.log.Log;
import io.freshet.outbox.Outbox;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Scheduler;
import io.freshet.runtime.Timing;
import io.freshet.shared.SharedEntries;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Connection;
import java.time.Duration;
import java.util.Random;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running node. Thread-safe. */
public final class Node implements Freshet, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    private static final int MAX_NAME_BYTES = 128;

    private final Timing timing;
    private final Clock clock;
    private final Scheduler scheduler;
    private final MeterRegistry registry;
    private final long startedAt;
    private final LocalTiers tiers = new LocalTiers();
    private final PendingWrites pending = new PendingWrites(tiers);
    private final Progress progress = new Progress(tiers, pending);
    private final DeferredStores deferred = new DeferredStores();
    private final NodeParts parts;
    private final Prober prober;
    private final Follower follower;
    private final Scheduler.Loop probeLoop;
    private final Scheduler.Loop followLoop;
    private boolean reportedDegraded;

    /**
     * Starts following the log. It borrows its arguments and closes none of them.
     *
     * @param random the source of write ids, which must not repeat between processes
     */
    public Node(
            NodeSettings settings,
            Outbox outbox,
            Log log,
            SharedEntries shared,
            Transactions transactions,
            Clock clock,
            Scheduler scheduler,
            Random random,
            MeterRegistry registry) {
        this.timing = settings.timing();
        this.clock = clock;
        this.scheduler = scheduler;
        this.registry = registry;
        startedAt = clock.nanos();
        prober = new Prober(outbox, progress, clock);
        follower = new Follower(log, progress);
        Guard guard = new Guard(progress, pending, clock, timing);
        Callers callers = new Callers(transactions, progress, guard, clock);
        LoadCap loadCap = new LoadCap(settings.maxLoads(), clock);
        Writer writer = new Writer(outbox, pending, deferred, prober, transactions, callers, clock, random);
        parts = new NodeParts(settings, clock, progress, guard, shared, callers, loadCap, writer);
        NodeMeters.register(registry, this, progress, pending, loadCap);
        probeLoop = scheduler.repeat("probe", this::probeAndTidy);
        followLoop = scheduler.repeat("follower", follower::step);
    }

    private Duration probeAndTidy() {
        prober.probe();
        long bound = parts.guard().notBefore(clock.nanos(), Clock.NEVER);
        pending.expire(bound);
        deferred.drain(progress.freshAsOf(), bound);
        boolean degraded = startedAt < bound && freshness().degraded();
        if (degraded && !reportedDegraded) {
            LOG.warn("Degraded: this node cannot prove that it is fresh, and serves only recent loads");
        } else if (!degraded && reportedDegraded) {
            LOG.info("Fresh again");
        }
        reportedDegraded = degraded;
        return timing.probeInterval();
    }

    @Override
    public <K, V> FreshetCache<K, V> cache(String name, KeyCodec<K> keys, Codec<V> values) {
        if (name.isEmpty()
                || name.getBytes(UTF_8).length > MAX_NAME_BYTES
                || name.codePoints()
                        .anyMatch(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE)) {
            throw new IllegalArgumentException(
                    "A cache's name has 1 to " + MAX_NAME_BYTES + " bytes of text, and no control characters");
        }
        LocalTier<K, V> local =
                new LocalTier<>(keys, parts.settings().caches().apply(name).l1Bytes(), scheduler);
        tiers.add(name, local);
        return new TieredCache<>(name, keys, values, local, new CacheMeters(registry, name, local), parts);
    }

    @Override
    public Freshness freshness() {
        long freshAsOf = progress.freshAsOf();
        Stamp now = stamp();
        return new Freshness(
                freshAsOf <= parts.guard().notBefore(now.started, Clock.NEVER),
                Duration.ofNanos(now.started - Math.max(freshAsOf, startedAt)),
                now.asOf == 0 ? null : new Version(now.view.logId, now.asOf));
    }

    /** Waits until the node is not degraded, and returns whether it got there in time. */
    public boolean awaitFresh(Duration limit) {
        return progress.await(() -> !freshness().degraded(), limit.toNanos());
    }

    /** Take this before a transaction begins, and hand it to {@link #begin}. */
    public Stamp stamp() {
        return parts.guard().stamp();
    }

    /**
     * Starts the node's part in a transaction.
     *
     * @param start from before the transaction or its session could read anything; if null, its loads are not cached
     * @param connection the transaction's connection to the namespace's database, or null if it has none
     * @param enclosing for one without a connection: an open transaction around it that has one
     */
    public Transaction begin(
            @Nullable Stamp start,
            boolean readOnly,
            @Nullable Supplier<Connection> connection,
            @Nullable Transaction enclosing) {
        return new Transaction(parts.writer(), start, readOnly, connection, enclosing);
    }

    @Override
    public void close() {
        probeLoop.close();
        followLoop.close();
        follower.close();
    }
}
