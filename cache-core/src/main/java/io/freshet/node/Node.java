package io.freshet.node;

import io.freshet.Codec;
import io.freshet.Codecs;
import io.freshet.Finding;
import io.freshet.Freshet;
import io.freshet.FreshetCache;
import io.freshet.Freshness;
import io.freshet.HotKey;
import io.freshet.KeyCodec;
import io.freshet.Version;
import io.freshet.Watch;
import io.freshet.Write;
import io.freshet.log.Log;
import io.freshet.outbox.Outbox;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Pace;
import io.freshet.runtime.Scheduler;
import io.freshet.runtime.Timing;
import io.freshet.shared.Hints;
import io.freshet.shared.SharedEntries;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running node. Thread-safe. */
public final class Node implements Freshet, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    private static final int MAX_READERS = 4096;
    private static final int SPARE_READERS = 16;
    private static final int SLOT_BITS = 16;

    private final Timing timing;
    private final Clock clock;
    private final long startedAt;
    private final LocalTiers tiers = new LocalTiers();
    private final PendingWrites pending;
    private final Progress progress;
    private final OpenCaches caches;
    private final DeferredStores deferred = new DeferredStores();

    private final NodeParts parts;
    private final Prober prober;
    private final Rider rider;
    private final Membership membership;
    private final Acknowledger acknowledger;
    private final Barriers barriers;
    private final Follower follower;
    private final Scheduler.Loop probeLoop;
    private final Scheduler.Loop rideLoop;
    private final Scheduler.Loop followLoop;
    private final Scheduler.Loop tidyLoop;
    private boolean reportedDegraded;

    /**
     * Starts following the log. It borrows its arguments and closes none of them.
     *
     * @param random the source of write and member ids, which must not repeat between processes
     */
    public Node(
            NodeSettings settings,
            Outbox outbox,
            Log log,
            SharedEntries shared,
            Hints hints,
            Transactions transactions,
            Clock clock,
            Scheduler scheduler,
            Random random,
            MeterRegistry registry) {
        this(settings, outbox, log, shared, hints, transactions, clock, scheduler, random, registry, SLOT_BITS);
    }

    /** With few slots, keys collide all the time. It takes at least 3 bits. */
    Node(
            NodeSettings settings,
            Outbox outbox,
            Log log,
            SharedEntries shared,
            Hints hints,
            Transactions transactions,
            Clock clock,
            Scheduler scheduler,
            Random random,
            MeterRegistry registry,
            int slotBits) {
        this.timing = settings.timing();
        this.clock = clock;
        startedAt = clock.nanos();
        Puts puts = new Puts(clock, slotBits - 2);
        TagTokens tokens = new TagTokens(scheduler.shortJobs());
        tiers.add(Tags.CACHE, tokens);
        pending = new PendingWrites(tiers, puts, clock);
        KeyFilters filters = new KeyFilters(scheduler);
        progress = new Progress(tiers, filters, pending, puts, clock, scheduler.blocking(), settings, slotBits);
        membership = new Membership(outbox, clock, timing, random);
        prober = new Prober(outbox, membership, progress, clock, scheduler.blocking());
        rider = new Rider(outbox, progress, clock, timing);
        rideLoop = scheduler.repeat("rider", rider::step);
        acknowledger = new Acknowledger(outbox, membership, scheduler);
        follower = new Follower(log, progress, acknowledger);
        Hinting hinting = new Hinting(hints, progress, pending, registry);
        Guard guard = new Guard(progress, pending, puts, membership, clock, settings);
        // Each load under the cap may block one thread, and other reads must still get on.
        Executor resuming =
                scheduler.workers("reader", Math.min(settings.loads().maxConcurrent(), MAX_READERS) + SPARE_READERS);
        Pace nonBlocking = scheduler.resumingOn(resuming);
        Callers callers = new Callers(transactions, scheduler.blocking(), nonBlocking);
        MinVersions minVersions = new MinVersions(progress, prober, rider, rideLoop::wake, guard, clock, timing);
        LoadCap loadCap = new LoadCap(settings, clock, nonBlocking);
        barriers = new Barriers(outbox, clock, timing, scheduler, resuming, new WaitMeters(registry));
        StrongCaches strongCaches = new StrongCaches(settings);
        Writer writer = new Writer(
                outbox,
                pending,
                hinting,
                puts,
                deferred,
                prober,
                barriers,
                strongCaches,
                transactions,
                callers,
                clock,
                scheduler,
                resuming,
                random);
        parts = new NodeParts(
                settings,
                clock,
                scheduler,
                progress,
                guard,
                pending,
                puts,
                tokens,
                filters,
                shared,
                transactions,
                callers,
                minVersions,
                loadCap,
                strongCaches,
                writer);
        caches = new OpenCaches(parts, tiers, registry);
        NodeMeters.register(registry, this, progress, pending, loadCap);
        probeLoop = scheduler.repeat("probe", this::probeAndTidy);
        followLoop = scheduler.repeat("follower", follower::step);
        tidyLoop = scheduler.repeat("tidy", caches::tidy);
        hints.listen(hinting::receive);
    }

    private Duration probeAndTidy() {
        prober.probe();
        long bound = parts.guard().bound(clock.nanos());
        parts.puts().expire(bound);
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
        return new TypedCache<>(open(name, keys, values), progress, (key, value) -> List.of(), null);
    }

    /** Like {@link #cache}, for a host framework. */
    public <K, V> TieredCache<K, V> open(String name, KeyCodec<K> keys, Codec<V> values) {
        return caches.open(name, keys, values);
    }

    @Override
    public Codecs codecs() {
        return parts.settings().codecs();
    }

    @Override
    public Write invalidateTags(Collection<String> tags) {
        Change change = change();
        change.invalidate(Invalidation.ofTags(tags));
        return change.finish();
    }

    @Override
    public void awaitEverywhere() {
        barriers.await(clock.nanos());
    }

    @Override
    public CompletableFuture<Void> whenEverywhere() {
        return barriers.when(clock.nanos());
    }

    /** Call before the method that changes data. */
    public Change change() {
        return new Change(parts);
    }

    /**
     * Starts a request. It may wait a moment for the version.
     *
     * @param atLeast a write that every read of the request must reflect
     * @param onCommit is given each write of the request, once that has committed
     */
    public Visit visit(@Nullable Version atLeast, Consumer<Write> onCommit) {
        long floor = parts.minVersions().floor(atLeast);
        return new Visit(parts.callers(), floor, parts.transactions().inSession() ? null : stamp(), onCommit);
    }

    /** Stands for the writes that any thread of this node has committed since the stamp. Null if there are none. */
    public @Nullable Write writesSince(Stamp stamp) {
        return parts.writer().committedSince(stamp);
    }

    /** The start of the calling thread's request, from before it opened any session, or null if that is unknown. */
    public @Nullable Stamp visitStart() {
        Visit visit = parts.callers().visit();
        return visit == null ? null : visit.start;
    }

    @Override
    public List<HotKey> hotKeys(String cache, int limit) {
        return HotKeys.merge(caches.named(cache).stream().flatMap(opened -> opened.hottest(limit).stream()), limit);
    }

    @Override
    public List<Finding> findings() {
        return caches.auditor.findings.latestFirst();
    }

    @Override
    public int warmUp(Duration limit) {
        long deadline = clock.nanos() + limit.toNanos();
        List<WarmUp<?, ?>> wanted = caches.all().stream()
                .<WarmUp<?, ?>>map(opened -> opened.warmUp)
                .filter(WarmUp::isWanted)
                .toList();
        return wanted.isEmpty() || !awaitFresh(limit)
                ? 0
                : wanted.stream().mapToInt(each -> each.fetch(deadline)).sum();
    }

    @Override
    public Watch onStaleAnswer(Consumer<String> listener) {
        return parts.callers().watch(listener);
    }

    @Override
    public Freshness freshness() {
        long freshAsOf = progress.freshAsOf();
        Stamp now = stamp();
        boolean degraded = freshAsOf <= parts.guard().notBefore(now.started, Clock.NEVER);
        return new Freshness(
                degraded,
                !degraded && rider.isRiding(),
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
            @Nullable OwnConnection connection,
            @Nullable Transaction enclosing) {
        return new Transaction(parts.writer(), start, readOnly, connection, enclosing);
    }

    @Override
    public void close() {
        tidyLoop.close();
        caches.auditor.close();
        parts.filters().close();
        if (!Thread.currentThread().isInterrupted()) {
            caches.all().forEach(opened -> opened.warmUp.share());
        }
        probeLoop.close();
        rideLoop.close();
        followLoop.close();
        follower.close();
        acknowledger.close();
        membership.leave();
        if (!Thread.currentThread().isInterrupted()) {
            parts.writer().drain();
        }
        barriers.close();
    }
}
