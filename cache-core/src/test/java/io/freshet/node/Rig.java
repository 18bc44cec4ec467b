package io.freshet.node;

import static org.awaitility.Awaitility.await;

import io.freshet.Codec;
import io.freshet.FreshetCache;
import io.freshet.KeyCodec;
import io.freshet.Read;
import io.freshet.log.Clears;
import io.freshet.log.Log;
import io.freshet.log.OutboxRow;
import io.freshet.log.Round;
import io.freshet.log.RoundFormat;
import io.freshet.outbox.Backlog;
import io.freshet.outbox.Outbox.LogEnd;
import io.freshet.runtime.Scheduler;
import io.freshet.runtime.Timing;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** A real node on a hand-driven clock, scheduler, database, log and Redis, so that a test can place every event. */
final class Rig {

    static final Duration BOUND = Duration.ofSeconds(2);
    static final Duration TTL = Duration.ofMinutes(10);
    static final Duration ABSENT_TTL = Duration.ofSeconds(30);
    static final CacheSettings DEFAULTS = settings().build();

    final Map<String, String> database = new ConcurrentHashMap<>();

    final List<OutboxRow> outbox = new CopyOnWriteArrayList<>();
    final Map<String, CacheSettings> caches = new HashMap<>();
    final AtomicInteger loads = new AtomicInteger();

    @SuppressWarnings("ThreadLocalUsage")
    final ThreadLocal<Transaction> transaction = new ThreadLocal<>();

    final MeterRegistry meters = new SimpleMeterRegistry();
    final AtomicLong now = new AtomicLong();
    final FakeRedis redis = new FakeRedis(now::get);
    final FakeHints hints = new FakeHints();
    final FakeMembers members = new FakeOutbox();
    final Node node;
    final FreshetCache<String, String> cache;

    volatile Executor workers = Runnable::run;
    volatile boolean databaseDown;
    volatile boolean inSession;
    volatile boolean unsavedChanges;
    volatile long logId = 7;
    volatile long claimed = 1;
    volatile boolean retired;

    // What a node sees when it reads the outbox itself.
    final AtomicInteger looks = new AtomicInteger();
    final List<byte[]> lastRounds = new ArrayList<>();
    final Set<String> unsettled = new HashSet<>();

    volatile boolean backlogTooLarge;

    private final Map<String, Scheduler.Step> steps = new HashMap<>();
    private final List<byte[]> records = new ArrayList<>();
    private Clears clears = Clears.NONE;

    Rig() {
        this(64, Duration.ofSeconds(10));
    }

    Rig(int maxLoads, Duration maxWait) {
        this(new LoadLimits(maxLoads, maxWait));
    }

    Rig(LoadLimits limits) {
        this(limits, Tapped.NOTHING);
    }

    Rig(LoadLimits limits, Tapped tapped) {
        NodeSettings settings = new NodeSettings(
                "test",
                new Timing(BOUND),
                limits,
                name -> caches.getOrDefault(name, DEFAULTS),
                false,
                tapped,
                type -> Codec.text(),
                UnaryOperator.identity());
        node = new Node(
                settings,
                members,
                new FakeLog(),
                redis,
                hints,
                new FakeTransactions(),
                now::incrementAndGet,
                new ManualScheduler(),
                new Random(1),
                meters);
        cache = open("cache");
        catchUp();
    }

    static CacheSettingsBuilder settings() {
        return CacheSettings.builder().ttl(TTL).absentTtl(ABSENT_TTL).ttlJitter(0);
    }

    FreshetCache<String, String> open(String name) {
        return node.cache(name, KeyCodec.of(String.class), Codec.text());
    }

    /** The same cache with an empty L1, as on another node that has followed the same log. */
    FreshetCache<String, String> coldOpening() {
        Codec<String> text = Codec.text();
        return node.cache(
                "cache", KeyCodec.of(String.class), Codec.ofImmutable(text.shape(), text::encode, text::decode));
    }

    String load(String key) {
        loads.incrementAndGet();
        return database.get(key);
    }

    Read<String> read(String key) {
        return cache.read(key, this::load, null);
    }

    String get(String key) {
        return cache.get(key, this::load);
    }

    /** Another node commits a write. Nothing is published yet. */
    void writeElsewhere(String key, String value) {
        database.put(key, value);
        outbox.add(new OutboxRow(0, "cache", List.of(key)));
    }

    void pass(Duration time) {
        now.addAndGet(time.toNanos());
    }

    double count(String meter) {
        return meters.get("freshet." + meter).counters().stream()
                .mapToDouble(counter -> counter.count())
                .sum();
    }

    double gauge(String meter) {
        return meters.get("freshet." + meter).gauges().stream()
                .mapToDouble(gauge -> gauge.value())
                .sum();
    }

    void probe() {
        steps.get("probe").run();
    }

    /** Runs one turn of the node's loop of that name. */
    void step(String loop) {
        steps.get(loop).run();
    }

    /** Publishes the outbox as a round, which the node does not get. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    Round publishUnseen() {
        List<OutboxRow> rows = new ArrayList<>(outbox);
        outbox.clear();
        rows.removeIf(OutboxRow::provisional);
        clears = clears.with(
                rows.stream()
                        .filter(row -> row.keys() == null)
                        .map(OutboxRow::cache)
                        .toList(),
                claimed);
        Round round = new Round(logId, claimed, claimed - 1, claimed, clears, rows);
        claimed++;
        return round;
    }

    void deliver(Round round) {
        deliver(RoundFormat.encode(round));
    }

    void deliver(byte[] record) {
        records.add(record);
        steps.get("follower").run();
    }

    void publish() {
        deliver(publishUnseen());
    }

    /** Makes the node fresh as of now. */
    void catchUp() {
        probe();
        publish();
        publish();
    }

    Transaction begin(boolean readOnly) {
        Transaction begun = node.begin(node.stamp(), readOnly, () -> null, null);
        transaction.set(begun);
        return begun;
    }

    void commit() {
        Transaction ending = transaction.get();
        ending.beforeCommit();
        transaction.remove();
        ending.committed();
    }

    /** Runs on a thread of its own, and returns once that has finished or is waiting for something. */
    static <T> FutureTask<T> untilBlocked(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .pollInSameThread()
                .until(() -> task.isDone() || thread.getState() == Thread.State.TIMED_WAITING);
        return task;
    }

    private final class FakeOutbox extends FakeMembers {
        @Override
        public void append(Connection connection, List<OutboxRow> rows) {
            append(rows);
        }

        @Override
        public void append(List<OutboxRow> rows) {
            requireDatabase();
            outbox.addAll(rows);
        }

        @Override
        public boolean canCommit(Connection connection) {
            return true;
        }

        @Override
        public Counter read() {
            requireDatabase();
            return new Counter(logId, claimed, claimed - 1);
        }

        @Override
        public Backlog backlog(long id) {
            return backlog(List.of());
        }

        @SuppressWarnings("ReferenceEquality") // Equal rows are separate writes.
        private Backlog backlog(List<OutboxRow> seen) {
            return maxBytes -> {
                requireDatabase();
                List<OutboxRow> all = List.copyOf(outbox);
                List<OutboxRow> added = all.stream()
                        .filter(row -> seen.stream().noneMatch(old -> old == row))
                        .toList();
                looks.incrementAndGet();

                return backlogTooLarge ? null : new Backlog.Look(added.size() > 100 ? null : added, backlog(all));
            };
        }

        @Override
        public LogEnd readLogEnd(long applied) {
            return otherIncarnation ? null : new LogEnd(read(), Set.copyOf(unsettled), List.copyOf(lastRounds));
        }

        @Override
        public void retire(long id) {
            retired = true;
        }

        private void requireDatabase() {
            if (databaseDown) {
                throw new IllegalStateException("The database is down");
            }
        }
    }

    private final class FakeLog implements Log, Log.Reader {
        @Override
        public void prepare() {}

        @Override
        public void append(byte[] record) {
            throw new UnsupportedOperationException("A node never writes to the log");
        }

        @Override
        public Reader read(long recordsBack) {
            return this;
        }

        @Override
        public List<byte[]> poll(Duration wait) {
            List<byte[]> arrived = List.copyOf(records);
            records.clear();
            return arrived;
        }

        @Override
        public void close() {}
    }

    private final class FakeTransactions implements Transactions {
        @Override
        public Transaction current() {
            return transaction.get();
        }

        @Override
        public boolean inSession() {
            return inSession;
        }

        @Override
        public boolean holdsUnsavedChanges() {
            return unsavedChanges;
        }
    }

    private final class ManualScheduler implements Scheduler, Scheduler.Loop {
        @Override
        public Loop repeat(String name, Step step) {
            steps.put(name, step);
            return this;
        }

        @Override
        public Executor shortJobs() {
            return Runnable::run;
        }

        @Override
        public Executor workers(String name, int maxThreads) {
            return job -> workers.execute(job);
        }

        @Override
        public void wake() {}

        @Override
        public void close() {}
    }
}
