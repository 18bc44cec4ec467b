package io.freshet.node;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.freshet.Write;
import io.freshet.log.OutboxRow;
import io.freshet.runtime.Futures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * The invalidations and puts of one method that changes data, however its transactions nest.
 *
 * <p>The host {@link #bind}s it around the method, and then calls {@link #returned} or {@link #threw}. Each transaction
 * that commits on this thread meanwhile carries what the host {@link #expect}s. The outcome joins the enclosing
 * transaction, or else commits by itself: the method may have changed more after its last commit.
 *
 * <p>One thread uses it at a time.
 */
public final class Change {
    private final NodeParts node;
    private final Writer writer;
    private final @Nullable Visit visit;
    private final long writeId;
    private final List<Invalidation> expected = new ArrayList<>();
    private final Set<String> unnamed = new LinkedHashSet<>();
    private final Map<List<Object>, Put<?>> expectedPuts = new HashMap<>();
    private final Invalidations outcome;
    private @Nullable Stamp start;
    private Runnable expecting = () -> {};
    private boolean provisional;
    private boolean detached;
    private volatile boolean ended;

    Change(NodeParts node) {
        this.node = node;
        this.writer = node.writer();
        this.start = node.callers().current(false, null).stamp(node.guard());
        this.visit = node.callers().visit();
        this.writeId = writer.newWriteId();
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
        return node.callers().bind(this);
    }

    private void declare() {
        expected.clear();
        expecting.run();
    }

    /** The method has returned, but its work goes on elsewhere. Some of it may belong to this thread's transaction. */
    public void outlivesCall() {
        Transaction transaction = node.transactions().current();
        if (transaction != null) {
            start = null;
            expectedPuts.values().forEach(node.puts()::drop);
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
        unnamed.forEach(cache -> committing.addProvisional(new OutboxRow(writeId, cache, null, true)));
    }

    /** A transaction that this joined may have committed. */
    void joinedCommitted() {
        provisional = !unnamed.isEmpty();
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
        if (start != null) {
            expectedPuts.put(
                    List.of(cache, cache.text(key)), cache.openPut(key, cache.misses.answer(cache.text(key), start)));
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
        if (provisional || enclosing() != null) {
            invalidateExpected();
        }
        return finish(async).handle((write, failure) -> {
            if (failure != null) {
                thrown.addSuppressed(Futures.cause(failure));
            }
            throw new CompletionException(null, thrown);
        });
    }

    /** Writes the outcome. Outside a transaction, it has committed when this returns. */
    public Write finish() {
        ended = true;
        Transaction transaction = enclosing();
        expectedPuts.values().forEach(node.puts()::drop);
        if (provisional) {
            // Any row of this write settles its cache's provisional clear, so each gets at least the empty key.
            unnamed.stream()
                    .filter(cache -> !outcome.touches(cache))
                    .forEach(cache -> outcome.add(Invalidation.of(cache, "")));
        }
        if (transaction == null) {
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
        ended = true;
        boolean writes = provisional || !outcome.isEmpty();
        return async
                        && writes
                        && (detached || !node.callers().current(true, null).mayHoldConnection())
                ? writer.elsewhere(this::finish)
                : Futures.attempt(() -> completedFuture(finish()));
    }

    /** Like {@link #finish(boolean)}, but the outcome also commits at once, whatever becomes of a transaction. */
    public CompletableFuture<Write> finishAtOnce(boolean async) {
        if (node.transactions().current() != null) {
            writer.appendAlone(outcome.withoutPuts(), writer.newWriteId());
        }
        return finish(async);
    }
}
