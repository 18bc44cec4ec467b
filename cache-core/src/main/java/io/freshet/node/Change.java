package io.freshet.node;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.Write;
import io.freshet.log.OutboxRow;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Futures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The invalidations and puts of one method that changes data, however its transactions nest.
 *
 * <p>The host {@link #bind}s it around the method, and then calls {@link #returned} or {@link #threw}. Each transaction
 * that commits on this thread meanwhile carries what the host {@link #expect}s. The outcome joins the enclosing
 * transaction, or else commits by itself: the method may have changed more after its last commit.
 *
 * <p>If a strong cache is among what has committed by the end, that waits until it is everywhere. What joins a
 * transaction is waited for after that one's commit.
 *
 * <p>One thread uses it at a time.
 */
public final class Change {
    private final NodeParts node;
    private final Writer writer;
    private final @Nullable Visit visit;

    private final List<Invalidation> expected = new ArrayList<>();
    private final Set<String> unnamed = new LinkedHashSet<>();
    private final Map<List<Object>, Put<?>> expectedPuts = new HashMap<>();
    private final Invalidations outcome;
    private long writeId;
    private @Nullable Stamp start;
    private Runnable expecting = () -> {};
    /** What transactions invalidated beside a provisional clear. It must go again, together with the named keys. */
    private final Invalidations besideProvisional;

    private volatile long floor = Clock.NEVER;
    private boolean bare;
    private boolean provisional;
    private boolean committedWithoutOutbox;
    private boolean detached;
    private boolean carriesStrong;
    private boolean owesWait;
    private boolean collectsWaits;
    private boolean preliminary;
    private volatile boolean ended;

    Change(NodeParts node) {
        this.node = node;
        this.writer = node.writer();
        this.start = node.callers().current(false, null).stamp(node.guard());
        this.visit = node.callers().visit();
        this.writeId = writer.newWriteId();
        this.besideProvisional = new Invalidations(node.puts());
        this.outcome = new Invalidations(node.puts());
    }

    public void expect(Invalidation invalidation) {
        expected.add(invalidation);
    }

    /** For keys that depend on the method's result. Its transactions carry a provisional clear of the cache. */
    public void expectUnnamed(String cache) {
        unnamed.add(cache);
    }

    public <K, V> void expectPut(TieredCache<K, V> cache, K key) {
        expect(cache.invalidation(List.of(key)));
        Stamp begun = start;
        if (begun != null) {
            expectedPuts.computeIfAbsent(List.of(cache, cache.text(key)), same -> cache.openPut(key, begun));
        }
    }

    /**
     * Takes what calls the {@code expect} methods. It runs only when needed, and as late as possible, since the method
     * may still be giving its arguments their ids.
     */
    public void expecting(Runnable declarations) {
        expecting = declarations;
    }

    /** Bind it while the method runs. */
    public Binding bind() {
        Binding bound = node.callers().bind(this);
        return () -> {
            bound.close();
            if (floor != Clock.NEVER) {
                floor = Clock.NEVER;
                node.callers().countOut();
            }
        };
    }

    private void declare() {
        expected.clear();
        expecting.run();
    }

    /** The method has returned, but its work goes on elsewhere. Some of it may belong to this thread's transaction. */
    public void outlivesCall() {
        Transaction transaction = node.transactions().current();
        if (transaction != null) {
            keepNoValues();
            Invalidations now = writer.newInvalidations();
            addExpected(now);
            transaction.invalidate(now);
        }
        detached = true;
    }

    private @Nullable Transaction enclosing() {
        return detached ? null : node.transactions().current();
    }

    /** Adds what is expected to a transaction that is about to commit on the method's thread. */
    void joinCommit(Invalidations committing) {
        if (ended) {
            return;
        }
        declare();
        expected.forEach(committing::add);
        expectedPuts.values().forEach(committing::carry);
        carriesStrong = node.strongCaches().anyOf(unnamed)
                || expected.stream().anyMatch(each -> node.strongCaches().isStrong(each.cache()));
    }

    /** Call whenever a joined transaction writes. Its other caches may hold values derived from the unnamed keys. */
    void addProvisionalClears(Invalidations committing) {
        if (!ended && !unnamed.isEmpty()) {
            Stream.concat(unnamed.stream(), committing.caches().stream())
                    .forEach(cache -> committing.addProvisional(new OutboxRow(writeId, cache, null, true)));
        }
    }

    /** A transaction that this joined may have committed. */
    void joinedCommitted(Invalidations committed, boolean certain) {
        owesWait |= carriesStrong;
        if (ended || unnamed.isEmpty()) {
            return;
        }
        if (!certain) {
            // It may yet commit, after the row that names its keys. So that row must not settle its provisional clear.
            writeId = writer.newWriteId();
        }
        provisional = true;
        besideProvisional.addKeysOf(committed);
        if (floor == Clock.NEVER) {
            node.callers().countIn();
        }
        floor = node.clock().nanos();
    }

    /** The strong writes inside the method do not wait. Its end waits for them all. */
    public void collectWaits() {
        collectsWaits = true;
    }

    /** Makes the end of this method wait for a write inside it, if it collects waits or has a provisional clear open. */
    boolean takeOverWait() {
        boolean takes = (collectsWaits || provisional) && !ended;
        owesWait |= takes;
        return takes;
    }

    /** The data has yet to change, and a later change repeats this one. So this one waits for no other node. */
    public void preliminary() {
        preliminary = true;
    }

    /** A transaction that could not carry what is expected may have committed. */
    void committedWithoutOutbox() {
        committedWithoutOutbox = true;
    }

    /** Nothing is held for unnamed keys, so for the rest of the method its reads must be newer than their commit. */
    long floor() {
        return floor;
    }

    /** Something that the method did may have been undone, so its result may hold data that never committed. */
    void keepNoValues() {
        start = null;
        expectedPuts.values().forEach(node.puts()::drop);
        expectedPuts.clear();
    }

    public void invalidate(Invalidation invalidation) {
        outcome.add(invalidation);
    }

    /**
     * Invalidates the key, with a value attached.
     *
     * @param settledByCommit whether the enclosing transaction ends before anyone else gets hold of the value
     */
    @SuppressWarnings("unchecked") // It was opened on the same cache.
    public <K, V> void put(TieredCache<K, V> cache, K key, Fill<V> fill, boolean settledByCommit) {
        Transaction transaction = enclosing();
        if ((transaction == null || transaction.readsOnlyCommitted())
                && node.transactions().holdsUnsavedChanges()) {
            keepNoValues();
        }
        Put<V> put = (Put<V>) expectedPuts.remove(List.of(cache, cache.text(key)));
        outcome.add(cache.invalidation(List.of(key)));
        if (put == null && start != null) {
            put = cache.openPut(key, start);
        }
        if (put != null) {
            outcome.attach(put);
            put.fill(fill, settledByCommit);
        }
    }

    /** A put with no method around it. It counts from the miss that it answers, if there is one. */
    public <K, V> void barePut(TieredCache<K, V> cache, K key, Fill<V> fill) {
        bare = true;
        Stamp begun = enclosing() == null ? node.guard().stamp() : start;
        if (begun != null) {
            expectedPuts.put(
                    List.of(cache, cache.text(key)), cache.openPut(key, cache.misses.answer(cache.text(key), begun)));
        }
        put(cache, key, fill, false);
    }

    /** Invalidates whatever the method may have changed, since it is unknown how far it got. */
    public void invalidateExpected() {
        addExpected(outcome);
    }

    private void addExpected(Invalidations to) {
        declare();
        expected.forEach(to::add);
        unnamed.forEach(cache -> to.add(new Invalidation(cache, null)));
    }

    /**
     * Ends a method that returned. If naming its outcome throws, the data has changed all the same, so everything
     * expected is invalidated before the future fails.
     *
     * @param async whether to avoid blocking; if not, the future is complete
     */
    public CompletableFuture<Write> returned(Runnable naming, boolean async) {
        try {
            naming.run();
        } catch (RuntimeException e) {
            invalidateExpected();
            return threw(e, async);
        }
        return finish(async);
    }

    /** Ends a method that threw, and fails as it did. An enclosing transaction may commit its changes all the same. */
    public <T> CompletableFuture<T> threw(Throwable thrown, boolean async) {
        if (provisional || committedWithoutOutbox || enclosing() != null) {
            invalidateExpected();
        } else if (detached && !node.callers().changes().contains(this)) {
            // What it committed elsewhere is unknown. No clear, or each refused request would empty the cache.
            declare();
            expected.forEach(outcome::add);
        }
        return finish(async).handle((write, failure) -> {
            if (failure != null) {
                thrown.addSuppressed(Futures.cause(failure));
            }
            throw new CompletionException(null, thrown);
        });
    }

    private void end() {
        ended = true;
        expectedPuts.values().forEach(node.puts()::drop);
        if (provisional) {
            outcome.addKeysOf(besideProvisional);
            // Any row of this write settles its cache's provisional clear, so each gets at least the empty key.
            unnamed.stream()
                    .filter(cache -> !outcome.caches().contains(cache))
                    .forEach(cache -> outcome.add(Invalidation.of(cache, "")));
        }
    }

    /** Writes the outcome. Outside a transaction, it has committed when this returns. */
    public Write finish() {
        Write write = write();
        if (owesWait) {
            writer.confirm(writer.committedByNow());
        }
        return write;
    }

    private Write write() {
        Transaction transaction = enclosing();
        end();
        // A read-only transaction has nothing to commit, and its put is most likely the answer to a miss.
        if (transaction == null || (bare && transaction.readsOnlyCommitted())) {
            oweWaitForOutcome();
            return writer.commitAlone(outcome, writeId, visit);
        }
        if (provisional) {
            writer.appendAlone(outcome.withoutPuts(), writeId);
        }
        transaction.invalidate(outcome);
        return transaction;
    }

    /** If asynchronous, it writes on another thread, unless this one has a transaction or session to write in. */
    public CompletableFuture<Write> finish(boolean async) {
        if (!async) {
            return Futures.attempt(() -> completedFuture(finish()));
        }
        CompletableFuture<Write> written;
        if (!detached && node.callers().current(true, null).mayHoldConnection()) {
            written = Futures.attempt(() -> completedFuture(write()));
        } else {
            end();
            oweWaitForOutcome();
            written = writer.commitElsewhere(outcome, writeId, visit);
        }
        return owesWait
                ? written.thenCompose(
                        write -> writer.committedByNow().whenEverywhere().thenApply(everywhere -> write))
                : written;
    }

    private void oweWaitForOutcome() {
        owesWait |= !preliminary && writer.isStrong(outcome);
    }

    /** Like {@link #finish(boolean)}, but the outcome also commits at once, whatever becomes of a transaction. */
    public CompletableFuture<Write> finishAtOnce(boolean async) {
        if (node.transactions().current() != null) {
            writer.appendAlone(outcome.withoutPuts(), writer.newWriteId());
        }
        return finish(async);
    }
}
