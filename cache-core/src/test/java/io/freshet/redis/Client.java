package io.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.freshet.log.Namespace;
import io.freshet.runtime.Clock;
import io.freshet.runtime.Pace;
import io.freshet.runtime.Scheduler;
import io.freshet.shared.Content;
import io.freshet.shared.Entry;
import io.freshet.shared.LockRequest;
import io.freshet.shared.LockState;
import io.freshet.shared.SharedEntries.Found;
import io.freshet.shared.Shelf;
import io.freshet.testing.Certificate;
import io.freshet.testing.SecureRedis;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** One node's side of Redis, with the advised rights. Its loops turn only when told to, and its reads are patient. */
final class Client implements AutoCloseable {

    static final Certificate CERTIFICATE = Certificate.generate();
    static final SslOptions SSL = SslOptions.builder()
            .trustManager(CERTIFICATE.pem().toFile())
            .keystore(CERTIFICATE.keyStore().toFile(), Certificate.PASSWORD.toCharArray())
            .build();

    static final long HOUR = 3_600_000;
    static final Shelf SHELF = new Shelf(1, "items", -2, 5 * HOUR);
    static final Namespace NAMESPACE = new Namespace("scripts");
    static final RedisKeys NAMES = new RedisKeys(NAMESPACE, SHELF.logId());

    private static final String ADVISED =
            Rights.ADVICE.substring(Rights.ADVICE.indexOf('~'), Rights.ADVICE.indexOf(','));
    private static final Pace PATIENT = (event, limit) -> Pace.BLOCKING.until(event, SECONDS.toNanos(60));

    final Redis redis;
    final RedisEntries entries;

    private final Map<String, Scheduler.Step> loops = new ConcurrentHashMap<>();

    Client(SecureRedis server, boolean cluster) {
        redis = new Redis(List.of(uri(server, "freshet")), cluster, SSL, NAMESPACE, Clock.system(), new Turns());
        entries = new RedisEntries(redis, NAMESPACE);
    }

    static void admit(SecureRedis server) {
        server.setUser("freshet", "secret", ADVISED + " +cluster|slots");
    }

    static RedisURI uri(SecureRedis server, String user) {
        return RedisURI.create("rediss://" + user + ":secret@" + server.address());
    }

    static Entry entry(long asOf, long ttlMillis, long maxTtlMillis) {
        Content content = new Content(Content.Kind.VALUE, "value".getBytes(UTF_8));
        return new Entry(asOf, SHELF.fingerprint(), ttlMillis, maxTtlMillis, List.of(), content);
    }

    static Entry entry(long asOf) {
        return entry(asOf, HOUR, HOUR);
    }

    static LockRequest missing(long asOf, long lastInvalidated) {
        return new LockRequest(asOf, key -> lastInvalidated, false, HOUR);
    }

    static RedisKeys.Place place(String key) {
        return NAMES.entry(RedisKeys.cachePrefix(SHELF.cache()), key);
    }

    static byte[] lockName(String key) {
        return RedisKeys.concat(place(key).key(), RedisKeys.lockSuffix(SHELF.fingerprint()));
    }

    Map<String, Found> read(Shelf shelf, List<String> keys, LockRequest locks) {
        return entries.read(shelf, keys, locks, PATIENT).join();
    }

    Found read(String key, LockRequest locks) {
        return read(SHELF, List.of(key), locks).get(key);
    }

    LockState lock(String key) {
        return read(key, missing(5, 0)).lock();
    }

    void fill(String key, Entry entry) {
        entries.fill(SHELF, key, entry);
        settle(key);
    }

    void keep(String key, Entry entry, long leastAsOf) {
        entries.keep(SHELF, key, entry, leastAsOf);
        settle(key);
    }

    void unlock(String key, long uselessMillis) {
        entries.unlock(SHELF, key, uselessMillis);
        settle(key);
    }

    long extend(String key, long ttlMillis) {
        return entries.extend(SHELF, key, ttlMillis).join();
    }

    /** Replies come in order, and a write whose script was unknown is sent once more. */
    void settle(String key) {
        read(key, null);
        read(key, null);
    }

    void checkShards() {
        loops.forEach((name, step) -> {
            if (!name.equals("redis")) {
                step.run();
            }
        });
    }

    void reroute() {
        loops.get("redis").run();
    }

    @Override
    public void close() {
        redis.close();
    }

    private final class Turns implements Scheduler {
        @Override
        public Executor shortJobs() {
            return Runnable::run;
        }

        @Override
        public Executor workers(String name, int maxThreads) {
            return Runnable::run;
        }

        @Override
        public Loop repeat(String name, Step step) {
            loops.put(name, step);
            return new Loop() {
                @Override
                public void wake() {}

                @Override
                public void close() {
                    loops.remove(name);
                }
            };
        }
    }
}
