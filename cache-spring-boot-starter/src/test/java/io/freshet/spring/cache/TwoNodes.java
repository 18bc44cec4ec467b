package io.freshet.spring.cache;

import static io.freshet.testing.Await.until;

import io.freshet.testing.Servers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives its subclasses two nodes, which start once for all of them. Each test keeps to caches or keys of its own. */
@ExtendWith(TwoNodes.Starter.class)
abstract class TwoNodes {
    static final int LOAD_CAP = 16;

    /** What the cap leaves to callers outside transactions. */
    static final int PLACES = LOAD_CAP - LOAD_CAP / 4;

    private static final String NAMESPACE = "t" + UUID.randomUUID();
    private static final AtomicLong IDS = new AtomicLong(1_000_000);

    static App a;
    static App b;

    private static Map<String, Object> settings;

    static final class Starter implements BeforeAllCallback {
        @Override
        public void beforeAll(ExtensionContext test) {
            test.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).computeIfAbsent(TwoNodes.class, key -> start());
            // Another class may have stopped a server since.
            settle();
        }
    }

    private static AutoCloseable start() {
        String database = Servers.shared().postgres().createDatabase();
        settings = new HashMap<>(Servers.shared().springProperties(database));
        settings.put("spring.main.banner-mode", "off");
        settings.put("spring.datasource.hikari.maximum-pool-size", 3);
        settings.put("freshet.namespace", NAMESPACE);
        settings.put("freshet.initialize", true);
        // Runs are counted exactly, so neither a busy machine nor the bound may cause one.
        settings.put("freshet.max-staleness", "5m");
        settings.put("freshet.loads.max-wait", "1m");
        settings.put("freshet.loads.max-concurrent", LOAD_CAP);
        settings.put("freshet.caches.lenient.key-ignores", "case,accents,trailing-spaces");
        settings.put("freshet.caches.caseless.key-ignores", "case");
        settings.put("freshet.caches.sharing.share-values", true);
        settings.put("freshet.caches.forgetful.absent-ttl", "100ms");
        settings.put("freshet.caches.local.levels", "l1");
        settings.put("freshet.caches.remote.levels", "l2");
        settings.put("freshet.caches.small.levels", "l1");
        settings.put("freshet.caches.small.l1-entries", 10);
        settings.put("freshet.caches.brief.ttl", "1s");
        settings.put("freshet.caches.sliding.ttl", "1s");
        settings.put("freshet.caches.sliding.max-ttl", "1h");
        settings.put("freshet.caches.briefly-absent.absent-ttl", "1s");
        settings.put("freshet.caches.ahead.ttl", "10s");
        settings.put("freshet.caches.ahead.refresh-ahead", 0.9);
        settings.put("freshet.caches.expiring.ttl", "100ms");
        settings.put("freshet.caches.expiring.serve-expired", "5m");
        settings.put("freshet.caches.also-expiring.ttl", "100ms");
        settings.put("freshet.caches.also-expiring.serve-expired", "5m");
        settings.put("freshet.caches.fallback.ttl", "100ms");
        settings.put("freshet.caches.fallback.stale-if-error", "5m");
        settings.put("freshet.caches.impatient.load-timeout", "100ms");
        settings.put("freshet.caches.moved.load-timeout", "1m");
        settings.put("freshet.caches.narrow.max-value-size", "1KB");
        a = new App(settings, Provider.Beans.class, Tenants.class);
        settings.put("freshet.publisher.enabled", false);
        b = another(Provider.Beans.class);
        Servers.shared().postgres().execute(database, """
                CREATE TABLE item (id bigint PRIMARY KEY, name text);
                CREATE TABLE announced (cache text, keys text);
                CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    IF NEW.cache = 'unwritable' THEN RAISE 'the outbox refuses'; END IF;
                    INSERT INTO announced VALUES (NEW.cache, NEW.keys);
                    RETURN NEW;
                END $$;
                CREATE TRIGGER note BEFORE INSERT ON freshet_log.outbox FOR EACH ROW EXECUTE FUNCTION note()""");
        return () -> {
            b.close();
            a.close();
        };
    }

    static Map<String, Object> settings() {
        return settings;
    }

    /** Starts one more node in the namespace. */
    static App another(Class<?>... configurations) {
        return new App(settings, configurations);
    }

    /** Call between a write and the reads that are counted: another node's write evicts when it comes on the log. */
    static void settle() {
        a.catchUp();
        b.catchUp();
    }

    static long newId() {
        return IDS.incrementAndGet();
    }

    static void evictBySql(String cache, String keys) {
        a.jdbc.sql("INSERT INTO freshet_log.outbox (namespace, cache, keys) VALUES (?, ?, ?)")
                .params(NAMESPACE, cache, keys)
                .update();
    }

    /** The keys of each outbox row that the cache has ever had. */
    static List<String> announced(String cache) {
        return a.jdbc.sql("SELECT coalesce(keys, 'all') FROM announced WHERE cache = ?")
                .param(cache)
                .query(String.class)
                .list();
    }

    /**
     * Fills a new id on one node, and returns it once the other has got it from Redis. A fill is not waited for and a
     * slow reply is a miss, so this may take several ids.
     */
    static <T extends Counted> long sharedId(T filler, T reader, BiFunction<T, Long, ?> read) {
        AtomicLong id = new AtomicLong();
        until("a fill is found in Redis", () -> {
            id.set(newId());
            var unusedFill = read.apply(filler, id.get());
            int before = reader.runs();
            var unusedRead = read.apply(reader, id.get());
            return reader.runs() == before;
        });
        return id.get();
    }

    static <T> CompletableFuture<T> elsewhere(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, job -> new Thread(job).start());
    }

    /** Starts a read, and returns once it has ended or waits for another's load. */
    static <T> CompletableFuture<T> waiting(Supplier<T> read) {
        return waitingIn("Loads$Waiter", "await", read);
    }

    static <T> CompletableFuture<T> waitingIn(String className, String method, Supplier<T> read) {
        AtomicReference<Thread> thread = new AtomicReference<>();
        CompletableFuture<T> result = CompletableFuture.supplyAsync(read, job -> {
            thread.set(new Thread(job));
            thread.get().start();
        });
        until(
                "the reader waits",
                () -> result.isDone()
                        || Stream.of(thread.get().getStackTrace())
                                .anyMatch(frame -> frame.getClassName().endsWith(className)
                                        && frame.getMethodName().equals(method)));
        return result;
    }
}
