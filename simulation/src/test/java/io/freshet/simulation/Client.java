package io.freshet.simulation;

import io.freshet.OverloadedException;
import io.freshet.UnconfirmedWriteException;
import io.freshet.Version;
import io.freshet.Write;
import io.freshet.node.Binding;
import io.freshet.node.CacheSettings;
import io.freshet.node.Change;
import io.freshet.node.Fill;
import io.freshet.node.Invalidation;
import io.freshet.node.Transaction;
import io.freshet.runtime.Futures;
import io.freshet.simulation.Violation.Promise;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;

/** One request to an application. */
final class Client {
    enum Action {
        READ,
        READ_PAIR,
        READ_BATCH,
        READ_ASYNC,
        READ_WITH_VERSION,
        READ_ASIDE,
        READ_IN_TRANSACTION,
        WRITE,
        /** With a put, savepoints, reads of its own, and sometimes a rollback. */
        WRITE_AT_LENGTH,
        /** Plain SQL under a trigger, with cached reads in between, some of which are rolled back. */
        WRITE_TWICE_IN_SQL,
        /** A trigger names the row, and the application the pair that is built from it. */
        WRITE_PARTLY_BY_TRIGGER,
        /** A method with a put around a transaction. */
        UPDATE,
        /** A method whose key is known only after its commit. */
        WRITE_UNNAMED,
        /** Plain SQL under a trigger. */
        WRITE_PAST_THE_NODE,
        /** The same, and then an invalidation outside any transaction. */
        WRITE_AND_INVALIDATE
    }

    private final World world;
    private final Run run;
    private final Dice dice;
    private final Application app;
    private final Reader reader;
    private final int row;
    private final long began;

    Client(World world, Application app, int row) {
        this.world = world;
        this.app = app;
        this.row = row;
        run = world.run;
        dice = run.dice;
        reader = new Reader(world, app);
        began = run.now();
    }

    void start(Action action) {
        run.note("begin", app.machine.name, action, row);
        app.clients++;
        var unused = Futures.attempt(() -> act(action)).whenComplete((done, failure) -> {
            app.clients--;
            run.note("end", app.machine.name, action, row, failure);
            if (app.machine.isAlive()) {
                judge(action, failure == null ? null : Futures.cause(failure));
            }
        });
    }

    private void judge(Action action, Throwable failure) {
        boolean foreseen = failure instanceof Failure
                || failure instanceof OverloadedException
                || failure instanceof UnconfirmedWriteException;
        if (failure != null && !(foreseen && run.plan.troublesClients())) {
            run.violate(
                    Promise.NO_OUTAGE,
                    action + " failed with " + failure + " at " + Arrays.toString(failure.getStackTrace()));
        }
        // A strong write may wait out the bound twice, and a read may wait for a lock that a late command has taken.
        if (!run.plan.troublesClients() && run.now() - began > 3 * run.plan.bound) {
            run.violate(Promise.NO_OUTAGE, action + " took " + (run.now() - began) + " ns");
        }
    }

    private CompletableFuture<?> act(Action action) {
        switch (action) {
            case READ -> reader.row(row, null);
            case READ_PAIR -> reader.pair(row, null);
            case READ_BATCH -> reader.batch(row);
            case READ_ASYNC -> {
                return reader.async(row);
            }
            case READ_WITH_VERSION -> readWith(world.lastReceipt);
            case READ_ASIDE -> reader.aside(row);
            case READ_IN_TRANSACTION ->
                transact(true, (session, transaction) -> {
                    app.machine.sleep(run.delay());
                    readWith(null);
                    return true;
                });
            case WRITE -> finish(transact(false, (session, transaction) -> write(session, row, false)));
            case WRITE_AT_LENGTH -> finish(transact(false, this::writeAtLength));
            case WRITE_TWICE_IN_SQL -> transact(false, this::writeTwice);
            case WRITE_PARTLY_BY_TRIGGER -> transact(false, this::writePartlyByTrigger);
            case UPDATE -> update();
            case WRITE_UNNAMED -> writeUnnamed();
            case WRITE_PAST_THE_NODE -> writeInSql();
            case WRITE_AND_INVALIDATE -> writeAndInvalidate();
        }
        return CompletableFuture.allOf();
    }

    private long readWith(Receipt handed) {
        return dice.coin() ? Caches.value(reader.row(row, handed).value()) : reader.pair(row, handed);
    }

    private long newValue() {
        return dice.chance(0.2) ? History.ABSENT : world.database.newValue();
    }

    /** A committed transaction, and what stands for its invalidations. */
    private record Done(Session session, Write write) {}

    /** The work returns whether to commit. Returns null after a rollback. */
    private Done transact(boolean readOnly, BiPredicate<Session, Transaction> work) {
        Transaction transaction = app.node.begin(app.node.stamp(), readOnly, () -> null, null);
        Session session = new Session(run, world.database, app.machine, dice.coin());
        app.sessions.add(session);
        app.open.put(run.kernel.strand(), new Application.Open(session, transaction));
        boolean commit = false;
        try {
            if (work.test(session, transaction)) {
                transaction.beforeCommit();
                transaction.aboutToCommit();
                commit = true;
            }
        } finally {
            app.open.remove(run.kernel.strand());
            if (!commit) {
                session.end();
                transaction.rolledBack();
            }
        }
        if (!commit) {
            return null;
        }
        try {
            session.commit();
        } catch (Failure e) {
            run.saw(Rare.COMMIT_IN_DOUBT, app.machine.name);
            run.kernel.after(run.plan.bound / 4, null, session::end);
            world.burst(row);
            transaction.inDoubt();
            throw e;
        }
        if (transaction.hasInvalidated() && !session.partlyByTrigger) {
            raise(app.ownWrites, session);
        }
        transaction.committed();
        return new Done(session, transaction);
    }

    private static void raise(long[] floors, Session committed) {
        committed.written.keySet().forEach(each -> floors[each] = Math.max(floors[each], committed.committedAt));
    }

    /** Returns whether it got the row's lock. */
    private boolean write(Session session, int target, boolean atLength) {
        long value = newValue();
        if (!session.write(target, value)) {
            return false;
        }
        if (atLength && dice.chance(0.3)) {
            // Nothing says yet that the loader sees uncommitted data.
            readWith(null);
        }
        int way = dice.below(10);
        if (way == 0) {
            app.rows.clear();
            app.pairs.clear();
        } else if (way < 4 && run.plan.tagged) {
            app.node.invalidateTags(app.tags(target));
        } else {
            var unused = way % 2 == 0 ? app.rows.put(target, Caches.text(value)) : app.rows.invalidate(target);
            app.pairs.invalidate(target / 2);
        }
        return true;
    }

    private boolean writeAtLength(Session session, Transaction transaction) {
        for (int steps = 1 + dice.below(3); steps > 0; steps--) {
            Map<Integer, Long> savepoint = new LinkedHashMap<>(session.written);
            write(session, dice.coin() ? row : dice.below(run.plan.rows), true);
            readOwn(session);
            if (dice.chance(0.3)) {
                run.saw(Rare.SAVEPOINT_ROLLED_BACK, app.machine.name);
                transaction.rollingBackToSavepoint();
                session.written = savepoint;
                session.overwritten.clear();
                readOwn(session);
            }
            if (dice.chance(0.3)) {
                app.machine.sleep(run.delay());
            }
        }
        return dice.chance(0.75);
    }

    private boolean writeTwice(Session session, Transaction transaction) {
        if (!session.write(row, newValue())) {
            return false;
        }
        readWith(null);
        if (dice.coin()) {
            transaction.rollingBackToSavepoint();
            session.written.clear();
            return true;
        }
        session.append(Caches.announce(row));
        return session.write(row, newValue());
    }

    private boolean writePartlyByTrigger(Session session, Transaction transaction) {
        if (!session.write(row, newValue())) {
            return false;
        }
        session.partlyByTrigger = true;
        session.append(Caches.announce(row).subList(0, 1));
        app.pairs.invalidate(row / 2);
        return true;
    }

    private void readOwn(Session session) {
        if (dice.coin()) {
            long seen = readWith(null);
            if (seen != session.written.getOrDefault(row, seen) && app.machine.isAlive()) {
                run.violate(
                        Promise.READ_YOUR_WRITES,
                        "a transaction read " + seen + " for row " + row + " after " + session.written);
            }
        }
    }

    private void update() {
        long value = newValue();
        Done[] done = new Done[1];
        try {
            Write write = app.rows.update(row, () -> {
                done[0] = transact(false, (session, transaction) -> {
                    app.pairs.invalidate(row / 2);
                    return session.write(row, value);
                });
                if (done[0] == null) {
                    throw new CancellationException("The row is locked");
                }
                linger();
                return Caches.text(value);
            });
            finish(new Done(done[0].session(), write));
        } catch (CancellationException e) {
            run.note("locked", app.machine.name, row);
        }
    }

    private void linger() {
        world.tempt(app);
        if (dice.coin()) {
            app.machine.sleep(run.delay());
        }
    }

    private void writeUnnamed() {
        long value = newValue();
        Change change = app.node.change();
        change.expectUnnamed(Caches.ROWS);
        change.expectUnnamed(Caches.PAIRS);
        Done done;
        try (Binding running = change.bind()) {
            done = transact(false, (session, transaction) -> session.write(row, value));
            linger();
        } catch (RuntimeException e) {
            Futures.join(change.threw(e, false));
            throw e;
        }
        Write write = Futures.join(change.returned(
                () -> {
                    if (done != null) {
                        change.put(app.rowTiers, row, Fill.of(Caches.text(value), app.tags(row)), false);
                        change.invalidate(new Invalidation(Caches.PAIRS, List.of(Integer.toString(row / 2))));
                    }
                },
                false));
        if (done != null) {
            run.saw(Rare.KEYS_NAMED_AFTER_THE_COMMIT, app.machine.name);
            done.session().replaced.forEach(span -> span.announcedAt = run.now());
            raise(app.ownWrites, done.session());
            finish(new Done(done.session(), write));
        }
    }

    /** Returns null if the row is locked. */
    private Session writeInSql() {
        Session session = new Session(run, world.database, app.machine, false);
        app.sessions.add(session);
        try {
            if (!session.write(row, newValue())) {
                return null;
            }
            session.append(Caches.announce(row));
            session.commit();
            return session;
        } finally {
            session.end();
        }
    }

    private void writeAndInvalidate() {
        Session session = writeInSql();
        if (session == null) {
            return;
        }
        Change change = app.node.change();
        Caches.announce(row).forEach(each -> change.invalidate(new Invalidation(each.cache(), each.keys())));
        CompletableFuture<Write> writing = change.finish(dice.coin());
        app.machine.blocking().await(writing, Long.MAX_VALUE / 4);
        Write write = Futures.join(writing);
        raise(app.ownWrites, session);
        finish(new Done(session, write));
    }

    /** The call has returned. The client may ask for a version, or for the write to be everywhere. */
    private void finish(Done done) {
        if (done == null || done.session().written.isEmpty()) {
            return;
        }
        boolean strong = run.plan.cache.consistency() == CacheSettings.Consistency.STRONG;
        if (!strong && run.plan.awaitsWrites && dice.coin()) {
            done.write().awaitEverywhere();
            strong = true;
        }
        if (strong && app.machine.isAlive()) {
            run.note("everywhere", app.machine.name, done.session().written);
            raise(world.strongWrites, done.session());
        }
        if (run.plan.actions.contains(Action.READ_WITH_VERSION)) {
            Version version = done.write().version();
            run.note("version", app.machine.name, version);
            world.lastReceipt = new Receipt(version, done.session().written.keySet(), done.session().committedAt);
        }
    }
}
