package io.freshet.service.node.cache;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.freshet.OverloadedException;
import io.freshet.service.node.table.Database;
import io.freshet.service.node.table.StoredRow;
import io.freshet.service.node.table.TableKey;
import io.freshet.spring.FreshetProperties;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;

/** Reads that go past the cache, and so past its cap on loads. They get a cap of their own, with the same settings. */
final class Lookups {

    private final Database database;
    private final Semaphore running;
    private final Duration maxWait;

    Lookups(Database database, FreshetProperties.Loads limits) {
        this.database = database;
        this.running = new Semaphore(limits.maxConcurrent(), true);
        this.maxWait = limits.maxWait();
    }

    Map<String, StoredRow> find(TableKey key, Set<String> spellings) {
        if (!awaitTurn()) {
            throw new OverloadedException(
                    "This node is at its cap of key lookups, and none ended within loads.max-wait");
        }
        try {
            return database.find(key, spellings);
        } finally {
            running.release();
        }
    }

    private boolean awaitTurn() {
        try {
            return running.tryAcquire(maxWait.toNanos(), NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
